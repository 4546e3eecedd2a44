package dev.leasehold.cli;

import static com.google.common.base.Preconditions.checkArgument;

import dev.leasehold.admin.Admin;
import dev.leasehold.admin.GroupExport;
import dev.leasehold.json.Json;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "export", description = "Write a group's settings and checkpoints as JSON.")
final class GroupExportCommand extends AdminCommand {
    @Parameters(paramLabel = "GROUP", description = "The group's name.")
    String group;

    @Option(names = "--output", paramLabel = "FILE", description = "Default, or -: standard output.")
    Path file = Path.of("-");

    @Option(names = "--seal", description = "For a move: first end all work here, for good. The agents stop.")
    boolean seal;

    @Mixin
    ActorOption actor;

    private record Written(String group, String file, boolean sealed) {}

    @Override
    void run(Admin admin) throws IOException, InterruptedException {
        if (file.toString().equals("-")) {
            if (!Output.jsonLine(out.command, export(admin))) {
                throw new IOException("the export could not be written to standard output");
            }
            return;
        }
        Path folder = file.toAbsolutePath().getParent();
        checkArgument(folder != null && Files.isDirectory(folder), "there is no folder for %s", file);
        checkArgument(!Files.exists(file) || Files.isRegularFile(file), "%s is not a regular file", file);
        // Made first, so that nothing is sealed for a file that cannot be written; and no old backup is half replaced.
        Path draft = Files.createTempFile(folder, "export", ".tmp");
        try {
            GroupExport export = export(admin);
            try (OutputStream stream = Files.newOutputStream(draft)) {
                Json.write(stream, export);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            out.print(
                    new Written(group, file.toString(), export.sealed()),
                    (export.sealed() ? "Sealed and exported" : "Exported") + " group " + group + " to " + file + ".");
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    private GroupExport export(Admin admin) throws InterruptedException {
        return seal
                ? admin.group(group).sealAndExport(actor.name)
                : admin.group(group).export();
    }
}
