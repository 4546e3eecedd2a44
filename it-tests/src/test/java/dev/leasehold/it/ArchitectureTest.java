package dev.leasehold.it;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaMethodCall;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The rules of docs/architecture.md that the compiler does not enforce. */
class ArchitectureTest {
    private static final Path ROOT = Path.of("..");
    private static final List<String> MODULES =
            List.of("coordinator-core", "ownership-store", "processor-agent", "service", "it-tests");
    private static final JavaClasses CORE = compiled("coordinator-core");
    private static final JavaClasses EMBEDDED = compiled("coordinator-core", "ownership-store", "processor-agent");

    @Test
    void thereAreFiveModulesThatDependOnlyOnEarlierOnes() throws IOException {
        assertThat(matches(ROOT.resolve("pom.xml"), "<module>(.*)</module>")).isEqualTo(MODULES);
        for (String module : MODULES) {
            assertThat(matches(ROOT.resolve(module + "/pom.xml"), "<artifactId>(.*)</artifactId>"))
                    .as("what %s names", module)
                    .noneMatch(named -> MODULES.indexOf(named) > MODULES.indexOf(module));
        }
    }

    @Test
    void eachPackageBelongsToOneModuleAndSaysWhatItIsFor() throws IOException {
        List<Path> packages = new ArrayList<>();
        for (String module : MODULES.subList(0, 4)) {
            Path sources = ROOT.resolve(module + "/src/main/java");
            try (Stream<Path> files = Files.walk(sources)) {
                files.filter(Files::isRegularFile)
                        .map(Path::getParent)
                        .distinct()
                        .forEach(folder -> {
                            assertThat(folder.resolve("package-info.java"))
                                    .content()
                                    .contains("@NullMarked");
                            packages.add(sources.relativize(folder));
                        });
            }
        }
        assertThat(packages).isNotEmpty().doesNotHaveDuplicates();
    }

    @Test
    void theCoreUsesOnlyValuesAndCollections() {
        classes()
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(
                                "dev.leasehold.core..",
                                "java.lang",
                                "java.lang.invoke",
                                "java.lang.runtime",
                                "java.math",
                                "java.nio.charset",
                                "java.time..",
                                "java.util",
                                "java.util.concurrent.atomic",
                                "java.util.function",
                                "java.util.regex",
                                "java.util.stream",
                                "com.google.common.base",
                                "com.google.common.collect",
                                "com.google.common.hash",
                                "com.google.common.math",
                                "com.google.common.primitives",
                                "org.jspecify.annotations")
                        .or(JavaClass.Predicates.equivalentTo(TimeUnit.class))
                        .or(DescribedPredicate.describe(
                                "primitives",
                                type -> type.getBaseComponentType().isPrimitive())))
                .check(CORE);
    }

    @Test
    void theCoreStartsNoThreadAndReadsNoClockOrRandomSource() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.lang\\.(Thread|Runtime|Process.*)|java\\.time\\.Clock|java\\.util\\.(Timer|Date|UUID|.*Random)|.*\\.(Stopwatch|Ticker)")
                .orShould()
                .callMethodWhere(DescribedPredicate.<JavaMethodCall>describe(
                        "it reads a clock, sleeps or forks",
                        call -> call.getName()
                                        .matches("nanoTime|currentTimeMillis|random|sleep|parallel|parallelStream")
                                || (call.getName().equals("now")
                                        && call.getTargetOwner()
                                                .getPackageName()
                                                .equals("java.time"))))
                .check(CORE);
    }

    @Test
    void whatApplicationsEmbedUsesNoServerOrLoggingBackEnd() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.dropwizard..", "org.eclipse.jetty..", "ch.qos.logback..", "picocli..")
                .check(EMBEDDED);
    }

    @Test
    void publicSignaturesShowNoGuavaType() {
        List<JavaMember> exposed = EMBEDDED.stream()
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();

        assertThat(exposed)
                .isNotEmpty()
                .noneMatch(member -> member.getAllInvolvedRawTypes().stream()
                        .anyMatch(type -> type.getName().startsWith("com.google.")));
    }

    /** A type that is added to the list is a promise to users, so hide it if they can do without. */
    @Test
    void thePublicTypesAreTheListedOnes() throws IOException {
        List<String> listed = Files.readAllLines(Path.of("src/test/resources/public-types.txt"));

        assertThat(EMBEDDED.stream()
                        .filter(type ->
                                type.isTopLevelClass() && type.getModifiers().contains(JavaModifier.PUBLIC))
                        .filter(not(resideInAnyPackage("..internal..", "..core.plan", "..core.protocol")))
                        .map(JavaClass::getName))
                .containsExactlyInAnyOrderElementsOf(listed);
    }

    private static JavaClasses compiled(String... modules) {
        return new ClassFileImporter()
                .importPaths(Stream.of(modules)
                        .map(module -> ROOT.resolve(module + "/target/classes"))
                        .toList());
    }

    private static List<String> matches(Path file, String regex) throws IOException {
        return Pattern.compile(regex)
                .matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
