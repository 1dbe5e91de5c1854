import { type Command, Option } from "commander";
import { ANY_ASSISTANT, ASSISTANT_NAMES, DEFAULT_ASSISTANT } from "../../core/assistants.js";
import { repeatable, withFlags } from "../flags.js";

export function registerFormalize(program: Command): void {
  const command = program
    .command("formalize <source...>")
    .description(`state a LaTeX, HOL Light or Mizar source in ${ANY_ASSISTANT}, and prove it`)
    .requiredOption("--into <project>", "the project's folder; it is created if need be")
    .addOption(
      new Option("--to <assistant>", `default: the project's, or ${DEFAULT_ASSISTANT}`).choices(ASSISTANT_NAMES),
    )
    .addOption(new Option("--stop-after <stage>", "state and review, but prove nothing").choices(["sketch"]))
    .option("--yes", "spend on the targets' proofs without waiting for approval")
    .addOption(repeatable("--targets <file>", "take targets from a manifest.json, a targets.yaml or one name a line"))
    .addOption(repeatable("--assume <glob>", "allow these items to be assumed, if the source does not prove them"))
    .addOption(repeatable("--role <role=model>", "a role's own model, as in sketcher=anthropic:claude-sonnet-5"))
    .addOption(
      new Option("--review <what>", "all: proofs are reviewed too").choices(["changes", "all"]).default("changes"),
    )
    .option("--revisions <n>", "how often reviewers may send one change back", "3")
    .option("--polish", "shorten and tidy the finished proofs")
    .option("--module <prefix>", "what the new modules' names start with (default: the project's library)")
    .addOption(repeatable("--import <module>", "a library's module for sketches to start from"));
  withFlags(command, "apply", "guidance", "Scope", "Provers", "Run", "Workers", "Machine", "Fleet").action(
    async (sources: string[]) => {
      const { formalize } = await import("../formalize/run.js");
      await formalize(sources, command);
    },
  );
}
