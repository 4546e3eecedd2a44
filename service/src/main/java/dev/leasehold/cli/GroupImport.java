package dev.leasehold.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupExport;
import dev.leasehold.service.problem.JsonBodies;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Create a group from an export, with higher fencing tokens.")
final class GroupImport extends AdminCommand {
    @Parameters(index = "0", paramLabel = "GROUP", description = "The name of the new group.")
    String group;

    @Parameters(index = "1", paramLabel = "FILE", description = "What `group export` wrote, or - for standard input.")
    Path file;

    private record Imported(String group, long partitions, long tokenFloor, boolean sealed) {}

    @Override
    void run(Admin admin) throws IOException {
        GroupExport export = read();
        long floor = admin.group(group).importFrom(export);
        long partitions = export.partitions().stream()
                .filter(partition -> !partition.removed())
                .count();
        out.print(new Imported(group, partitions, floor, export.sealed()), () -> {
            out.line("Imported group " + group + " with " + partitions + " partitions; its tokens start above " + floor
                    + ".");
            if (!export.sealed()) {
                out.line("Note: the exported group was not sealed, so make sure that no agent still works it.");
            }
        });
    }

    private GroupExport read() throws IOException {
        boolean standardInput = file.toString().equals("-");
        checkArgument(standardInput || !Files.isDirectory(file), "%s is a directory", file);
        // As strict as the REST service. A missing token or checkpoint must not pass for a zero or a null.
        ObjectMapper mapper = JsonBodies.mapper()
                .enable(
                        DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);
        try (InputStream in = standardInput ? System.in : Files.newInputStream(file)) {
            JsonNode document = mapper.readTree(in);
            GroupExport.checkFormat(document.path("format").asInt());
            return mapper.treeToValue(document, GroupExport.class);
        } catch (JsonProcessingException e) {
            throw new IOException(
                    (standardInput ? "the input" : file) + " is not a whole export: " + JsonBodies.explain(e, "it"), e);
        }
    }
}
