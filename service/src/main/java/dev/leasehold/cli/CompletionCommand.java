package dev.leasehold.cli;

import com.google.common.base.Splitter;
import java.util.List;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "completion",
        description = "Print a script that completes commands and options in Bash.",
        footer = {"", "To use it in this shell:", "  source <(leasehold completion)"})
final class CompletionCommand implements Runnable {
    @Spec
    CommandSpec command;

    @Override
    public void run() {
        CommandSpec root = command.root();
        offerChoicesAsHelpSpellsThem(root);
        command.commandLine().getOut().print(AutoComplete.bash(root.name(), root.commandLine()));
    }

    /** Picocli would offer an enum's constants, in capitals. A label such as {@code greedy|balanced} lists them better. */
    private static void offerChoicesAsHelpSpellsThem(CommandSpec command) {
        for (OptionSpec option : List.copyOf(command.options())) {
            if (option.type().isEnum()) {
                command.remove(option);
                command.addOption(option.toBuilder()
                        .completionCandidates(Splitter.on('|').split(option.paramLabel()))
                        .build());
            }
        }
        command.subcommands().values().forEach(below -> offerChoicesAsHelpSpellsThem(below.getCommandSpec()));
    }
}
