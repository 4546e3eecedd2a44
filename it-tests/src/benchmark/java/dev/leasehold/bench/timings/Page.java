package dev.leasehold.bench.timings;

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
            window.firstPaint = whenPainted(() => document.querySelector('canvas[data-grid], #groups'));
            window.millisUntil = async (act, shows) => {
              const [painted, began] = [whenPainted(shows), performance.now()];
              act();
              return (await painted).sinceLoad - began;
            };
            window.preview = (within, label, values) => millisUntil(() => {
              [...document.querySelectorAll(`${within} button`)].find(each => each.textContent === label).click();
              const form = document.querySelector('dialog form');
              for (const [name, value] of Object.entries(values)) {
                form.elements[name].value = value;
                form.dispatchEvent(new Event('input'));
              }
            }, () => document.querySelector('dialog .buttons button:last-child:enabled'));
            window.plan = () => parseInt(document.querySelector('.page-head p').textContent.replace(/Plan|,/g, ''));
            """;

    /** A button with this label inside what the selector matches, and what to type into the dialog that it opens. */
    record Button(String within, String label, Map<String, String> values) {}

    private final Browser browser;
    private final URI service;

    Page(Browser browser, URI service) {
        this.browser = browser;
        this.service = service;
        browser.driver().executeCdpCommand("Page.addScriptToEvaluateOnNewDocument", Map.of("source", STOPWATCH));
    }

    /** From the start of the navigation to the map. The page's files are never cached. */
    double firstPaintMillis(String group) {
        return open("#/groups/" + group);
    }

    double listMillis() {
        return open("#/");
    }

    /** From the keystroke to the list of what was found. */
    double searchMillis(String text) {
        return millis("""
                const [search, title] = [document.querySelector('input[type=search]'), document.querySelector('#partitions h2')];
                const type = text => () => Object.assign(search, {value: text}).dispatchEvent(new Event('input'));
                return millisUntil(type(arguments[0]), () => title.textContent.endsWith('found'))
                  .then(millis => millisUntil(type(''), () => title.textContent === 'Partitions').then(() => millis));
                """, text);
    }

    /** From the click to the list of moves. The dialog stays open. */
    double previewMillis(Button button) {
        return millis("return preview(...arguments)", button.within(), button.label(), button.values());
    }

    void cancel() {
        browser.driver().executeScript("document.querySelector('dialog').remove()");
    }

    /** Once the page shows this plan: from the confirming click until it says that a later one is stable. */
    double orderMillis(Button button, long epoch) {
        browser.driver()
                .executeScript("return plan() >= arguments[0] || whenPainted(() => plan() >= arguments[0])", epoch);
        previewMillis(button);
        return millis("""
                return millisUntil(() => document.querySelector('dialog .buttons button:last-child').click(),
                  () => !document.querySelector('dialog') && plan() > arguments[0] && document.querySelector('.state.stable'));
                """, epoch);
    }

    /** An open page would take its share of the processor from what is timed next. */
    void leave() {
        browser.driver().get("about:blank");
    }

    private double open(String fragment) {
        browser.open(service + fragment);
        return millis("return firstPaint.then(time => time.sinceLoad)");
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

    private double millis(String script, Object... arguments) {
        return ((Number) browser.driver().executeScript(script, arguments)).doubleValue();
    }
}
