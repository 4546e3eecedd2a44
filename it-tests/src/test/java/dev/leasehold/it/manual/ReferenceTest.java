package dev.leasehold.it.manual;

import static dev.leasehold.it.support.Manual.find;
import static dev.leasehold.it.support.Manual.page;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import dev.leasehold.agent.Agent;
import dev.leasehold.agent.Lease;
import dev.leasehold.events.EventProcessorBuilder;
import dev.leasehold.it.support.Cli;
import dev.leasehold.service.ServiceConfig;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Fails when a command, an option, a configuration key or a builder's method is missing from its reference. */
class ReferenceTest {
    private static final String OPTION = "(?<![\\w-])(--[a-z][a-z-]*)";
    private static final List<String> COMMAND_PAGES = List.of("cli.md", "cli-events.md");
    private static final ObjectMapper MAPPER = new ObjectMapper();

    /** Each command's {@code --help}, by its words. */
    private static final Map<String, String> HELP = help("", new LinkedHashMap<>());

    @Test
    void everyCommandIsInTheReferenceWithItsOptions() {
        assertThat(HELP).containsKeys("", "group", "group describe");
        HELP.forEach((command, help) -> {
            if (command.isEmpty() || subcommands(help).isEmpty()) {
                String ownPages = COMMAND_PAGES.stream()
                        .map(name -> page(name))
                        .filter(page -> page.contains("`" + command + " ") || page.contains("`" + command + "`"))
                        .collect(Collectors.joining());
                assertThat(ownPages).as("the pages that name `%s`", command).isNotEmpty();
                assertThat(find(ownPages + page("cli.md") + page("security.md"), OPTION))
                        .as("the options in the reference of `%s`", command)
                        .containsAll(find(help, OPTION));
            }
        });
    }

    @Test
    void theReferenceNamesNoOptionThatIsGone() {
        List<String> options = find(String.join("\n", HELP.values()), OPTION);
        for (String name : List.of("cli.md", "cli-events.md", "security.md", "placement.md", "configuration.md")) {
            assertThat(find(page(name), OPTION)).as(name).isSubsetOf(options);
        }
    }

    @Test
    void helpExplainsEveryOptionAndArgument() {
        HELP.forEach((command, help) -> assertThat(help.substring(help.indexOf("\n  ", help.indexOf(".\n"))))
                .as("the help of `%s`, where a name stands alone with no explanation below it", command)
                .doesNotContainPattern("(?m)^ {2,6}(-\\w, )?[-\\[A-Z]\\S*$(?!\\n {8})"));
    }

    @Test
    void helpIsAlsoAWordAndItsSynopsisShowsOnlyWhatIsRequired() {
        assertThat(Cli.run("help").succeeded().out()).isEqualTo(HELP.get(""));
        assertThat(Cli.run("help", "group", "resize").succeeded().out())
                .startsWith("Usage: leasehold group resize --partitions=N [OPTIONS] GROUP\n");
    }

    @Test
    void everyConfigurationKeyIsInTheReference() {
        assertKeysAreIn("configuration.md", MAPPER.constructType(ServiceConfig.class));
    }

    @Test
    void everyVariableInTheHelpIsInTheReference() {
        String variable = "(LEASEHOLD_[A-Z_]+)";
        assertThat(find(page("configuration.md") + page("security.md"), variable))
                .containsAll(find(String.join("\n", HELP.values()), variable));
    }

    @Test
    void everyMethodOfTheBuildersAndOfALeaseIsInTheReference() {
        assertMethodsAreIn("java-api.md", Agent.Builder.class);
        assertMethodsAreIn("java-api.md", Lease.class);
        assertMethodsAreIn("events.md", EventProcessorBuilder.class);
    }

    private static void assertMethodsAreIn(String name, Class<?> type) {
        assertThat(find(page(name), "[`.](\\w+)(?=[`(])"))
                .as("the methods in %s", name)
                .containsAll(Stream.of(type.getDeclaredMethods())
                        .filter(method -> Modifier.isPublic(method.getModifiers()))
                        .map(Method::getName)
                        .toList());
    }

    private static void assertKeysAreIn(String name, JavaType type) {
        List<BeanPropertyDefinition> keys =
                MAPPER.getDeserializationConfig().introspect(type).findProperties();
        assertThat(keys).isNotEmpty();
        for (BeanPropertyDefinition key : keys) {
            assertThat(find(page(name), "`(\\w+)`")).as("the keys in %s", name).contains(key.getName());
            JavaType value = key.getPrimaryType();
            JavaType section = value.isContainerType() ? value.getContentType() : value;
            if (section.getRawClass().getName().startsWith("dev.leasehold.") && !section.isEnumType()) {
                assertKeysAreIn(
                        Map.of("security", "security.md", "scaling", "scaling.md")
                                .getOrDefault(key.getName(), name),
                        section);
            }
        }
    }

    private static Map<String, String> help(String command, Map<String, String> all) {
        String help =
                Cli.run((command + " --help").strip().split(" ")).succeeded().out();
        all.put(command, help);
        subcommands(help).forEach(word -> help((command + " " + word).strip(), all));
        return all;
    }

    private static List<String> subcommands(String help) {
        return find(String.join("", find(help, "\nCommands:\n((?: .*\n)+)")), "(?m)^ {2}([a-z]+)");
    }
}
