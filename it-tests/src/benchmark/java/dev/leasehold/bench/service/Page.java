package dev.leasehold.bench.service;

import static com.google.common.base.Preconditions.checkState;

import dev.leasehold.it.support.Browser;
import java.net.URI;
import java.util.Map;

/** Times the dashboard from inside the browser. A paint counts once the frame that holds it is done. */
final class Page {
    private static final String STOPWATCH = """
            window.whenPainted = shows => new Promise(resolve => {
              const observer = new MutationObserver(() => {
                if (!shows()) return;
                observer.disconnect();
                setTimeout(() => resolve({sinceLoad: performance.now(), at: Date.now()}));
              });
              observer.observe(document, {subtree: true, childList: true, attributes: true, characterData: true});
            });
            window.firstPaint = whenPainted(() => document.querySelector('canvas[data-grid]'));
            """;

    private final Browser browser;
    private final URI service;

    Page(Browser browser, URI service) {
        this.browser = browser;
        this.service = service;
        browser.driver().executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", STOPWATCH));
    }

    /** From the start of the navigation to the map. The page's files are never cached. */
    double firstPaintMillis(String group) {
        browser.open(service + "#/groups/" + group);
        return number("return firstPaint.then(time => time.sinceLoad)").doubleValue();
    }

    /** Chooses the partition, whose owner is then written in the same frame as the map is drawn. */
    void watch(String group, String partition) {
        browser.driver().executeScript("""
                const [group, partition] = arguments;
                const owner = () => document.querySelector('[data-fact=Owner]').textContent;
                location.hash = `#/groups/${group}?p=${partition}`;
                return whenPainted(() => document.querySelector('#detail h2')?.textContent === `Partition ${partition}`).then(() => {
                  const before = owner();
                  window.moved = whenPainted(() => ![before, 'nobody'].includes(owner())).then(time => ({...time, owner: owner()}));
                });
                """, group, partition);
    }

    /** When the page showed the watched partition's new owner, on the machine's clock. */
    long awaitOwner(String owner) {
        Map<?, ?> seen = (Map<?, ?>) browser.driver().executeScript("return moved");
        checkState(owner.equals(seen.get("owner")), "the page shows %s, not %s", seen.get("owner"), owner);
        return ((Number) seen.get("at")).longValue();
    }

    private Number number(String script) {
        return (Number) browser.driver().executeScript(script);
    }
}
