package dev.leasehold.cli;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** What {@code --help} prints: a synopsis of only what is required, then the options in the order of their source. */
final class Usage extends Help {
    Usage(CommandSpec command, ColorScheme colors) {
        super(command, colors);
        command.usageMessage().sortOptions(false);
    }

    @Override
    protected Ansi.Text createDetailedSynopsisOptionsText(
            Collection<ArgSpec> done,
            List<OptionSpec> options,
            @Nullable Comparator<OptionSpec> order,
            boolean cluster) {
        List<OptionSpec> required =
                options.stream().filter(OptionSpec::required).toList();
        return super.createDetailedSynopsisOptionsText(done, required, order, false)
                .concat(" [OPTIONS]");
    }
}
