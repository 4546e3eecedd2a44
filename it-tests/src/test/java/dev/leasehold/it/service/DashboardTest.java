package dev.leasehold.it.service;

import static dev.leasehold.it.service.Site.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.leasehold.admin.GroupSpec;
import dev.leasehold.admin.Operation;
import dev.leasehold.admin.PartitionDescription;
import dev.leasehold.agent.Agent;
import dev.leasehold.core.model.WorkStatus;
import dev.leasehold.it.support.Browser;
import dev.leasehold.service.Service;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

class DashboardTest {
    /** Reads each cell's colour off the canvas, and names the agent whose swatch has it. */
    private static final String OWNERS_ON_THE_MAP = """
            const canvas = document.querySelector('canvas');
            const [columns, width, height, margin, cells] = canvas.dataset.grid.split(',').map(Number);
            const agents = new Map([...document.querySelectorAll('tr[data-agent]')]
                .map(row => [row.querySelector('.agent i').style.backgroundColor, row.dataset.agent]));
            return Array.from({length: cells}, (unused, cell) => {
              const [x, y] = [margin + (cell % columns) * width + 5, margin + Math.floor(cell / columns) * height + 6];
              const [red, green, blue] = canvas.getContext('2d').getImageData(x, y, 1, 1).data;
              return agents.get(`rgb(${red}, ${green}, ${blue})`) ?? null;
            });
            """;

    @AutoClose
    private static Browser browser;

    @AutoClose
    private static Site site;

    @BeforeAll
    static void start() {
        browser = new Browser();
        site = new Site();
    }

    @AfterEach
    void nothingWentWrongInThePage() {
        site.stopAgents();
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void theMapFollowsAJoinACrashAndAResizeWithoutAReload() {
        site.run("live", 16, "a");
        open("live");
        browser.driver().executeScript("window.sameDocument = true");
        assertMapShows("live", 16, "a");

        Agent b = site.join("live", "b");
        assertMapShows("live", 16, "a", "b");

        site.crash(b);
        assertMapShows("live", 16, "a");
        eventually(() -> assertThat(browser.find("#moves").getText()).contains("b stopped renewing"));

        site.admin.group("live").apply(Operation.resize(150), "test");
        assertMapShows("live", 150, "a");
        assertThat(browser.driver().executeScript("return window.sameDocument")).isEqualTo(true);
    }

    @Test
    void aDrainIsPreviewedAndThenApplied() {
        site.run("drained", 12, "a", "b");
        open("drained");

        browser.click("tr[data-agent=b]", "Drain");
        eventually(() -> assertThat(browser.find("dialog").getText()).contains("Drain b", "6 partitions will move"));
        assertThat(site.admin.describe("drained").settings().drained()).isEmpty();

        browser.click("dialog", "Drain");
        assertMapShows("drained", 12, "a");
        assertThat(browser.find("tr[data-agent=b]").getText()).contains("drained", "Undrain");
    }

    @Test
    void markupInNamesCheckpointsAndErrorsStaysText() {
        String markup = "<img src=x onerror=alert(1)><b>'\"&amp;";
        site.admin.createGroup("marked", GroupSpec.named());
        site.admin.group("marked").apply(Operation.add(List.of(markup)), markup);
        site.join("marked", "a", lease -> {
            lease.report(new WorkStatus(3, 0, true, markup));
            lease.checkpoint(markup).join();
        });
        open("marked");

        browser.click("#attention", "Inspect");
        eventually(() -> assertThat(browser.texts("#detail :is(h2, pre, code)"))
                .containsExactly("Partition " + markup, markup, markup));
        eventually(() -> assertThat(browser.find("#moves").getText()).contains("by " + markup));
        browser.click("#detail", "Pause");
        browser.click("dialog", "Pause");
        eventually(() ->
                assertThat(browser.texts(".toast")).singleElement().asString().contains(markup));
        assertThat(browser.texts("main img, b")).isEmpty();
    }

    @Test
    void theKeyboardSearchesAndChoosesAndTheLinkShowsTheSame() {
        site.run("keys", 40, "a");
        open("keys");
        browser.press("/");
        browser.press("10-12", Keys.ESCAPE);
        browser.press("m");
        browser.press(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT);
        eventually(() -> assertThat(browser.texts("#detail h2")).containsExactly("Partition 1"));

        browser.open(browser.driver().getCurrentUrl());
        eventually(() -> assertThat(browser.texts("#detail h2, #partitions h2"))
                .containsExactly("3 partitions found", "Partition 1"));
    }

    @Test
    void thePageSaysWhenAGroupIsMissingOrZooKeeperIsAway() {
        browser.open(site.service.uri() + "#/groups/soon");
        eventually(() -> assertThat(browser.find("main").getText()).contains("No such group"));
        site.admin.createGroup("soon", 2);
        eventually(() -> assertThat(browser.find("#attention").getText()).contains("no agents"));

        site.zooKeeper.suspend();
        try {
            eventually(() -> assertThat(browser.find("#banner").getText()).contains("lost touch with ZooKeeper"));
        } finally {
            site.zooKeeper.resume();
        }
        eventually(() -> assertThat(browser.texts("#link, #banner")).containsExactly("Live", ""));
    }

    @Test
    void lagThatNobodyReportsAnyMoreIsNotShownAsCurrent() {
        site.admin.createGroup("abandoned", 1);
        Agent agent = site.join("abandoned", "a", lease -> lease.report(new WorkStatus(42, 0, false, null)));
        open("abandoned");
        eventually(() -> assertThat(browser.find("#lag").getText()).contains("42 events waiting"));

        agent.close();

        eventually(() -> assertThat(browser.find("#lag").getText())
                .contains("not reported since")
                .doesNotContain("42 events waiting"));
    }

    @Test
    void aSealedGroupIsShownAsMovedAndRaisesNoAlert() throws InterruptedException {
        site.admin.createGroup("moved", 2);
        site.admin.group("moved").sealAndExport("test");
        open("moved");

        eventually(() -> assertThat(browser.find("#attention").getText()).contains("has moved"));
        assertThat(site.http.get("/metrics").body()).contains("leasehold_group_unowned_partitions{group=\"moved\"} 0");
    }

    @Test
    void aReadTokenSignsInAndIsOfferedNoChange() throws IOException {
        site.run("guarded", 2, "a");
        try (Service guarded = site.anotherService(config -> config.tokens = List.of(Site.READER))) {
            browser.open(guarded.uri().toString());
            eventually(() -> browser.find("input[type=password]").sendKeys("wrong", Keys.ENTER));
            eventually(() -> assertThat(browser.texts("main .error")).containsExactly("The token is not known here."));
            browser.press(Site.READER.secret(), Keys.ENTER);
            eventually(() -> browser.find("a[href$=guarded]").click());
            assertMapShows("guarded", 2, "a");
            assertThat(browser.texts("button")).contains("Copy link").doesNotContain("Drain", "Freeze");
        }
    }

    @Test
    void theMapTakesItsColoursFromTheTheme() {
        site.run("themed", 1);
        open("themed");
        String paper = """
                const canvas = document.querySelector('canvas');
                return [...canvas.getContext('2d').getImageData(14, 55, 1, 1).data].slice(0, 3).map(value => value > 127);
                """;
        assertThat(browser.strings(paper)).containsOnly("true");
        browser.press("t");
        eventually(() -> assertThat(browser.strings(paper)).containsOnly("false"));
        browser.press("t");
    }

    private static void open(String group) {
        browser.open(site.service.uri() + "#/groups/" + group);
        eventually(() -> browser.find("canvas[data-grid]"));
    }

    private static void assertMapShows(String group, int partitions, String... agents) {
        eventually(() -> assertThat(browser.strings(OWNERS_ON_THE_MAP))
                .hasSize(partitions)
                .containsOnly(agents)
                .isEqualTo(Lists.transform(site.admin.describe(group).partitions(), PartitionDescription::owner)));
    }
}
