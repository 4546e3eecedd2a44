package dev.leasehold.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupExport;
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

    @Parameters(index = "1", paramLabel = "FILE", description = "What `group export` wrote.")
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
        ObjectMapper mapper = new ObjectMapper()
                .enable(
                        DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
        try (InputStream in = Files.newInputStream(file)) {
            JsonNode document = mapper.readTree(in);
            GroupExport.checkFormat(document.path("format").asInt());
            return mapper.treeToValue(document, GroupExport.class);
        } catch (JsonProcessingException e) {
            String cause = e instanceof ValueInstantiationException
                    ? "it has a null where a value belongs"
                    : e.getOriginalMessage();
            throw new IOException(file + " is not a whole export: " + cause, e);
        }
    }
}
