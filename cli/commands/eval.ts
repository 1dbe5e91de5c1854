import { type Command, Option } from "commander";
import { GROUPS, repeatable, withFlags } from "../flags.js";

export function registerEval(program: Command): void {
  const command = program
    .command("eval <problems>")
    .description("score provers on a problem set in JSON Lines, JSON or CSV")
    .optionsGroup("Problems:")
    .option("--project <dir>", "a Lean project that has what the problems import")
    .option("--split <name>", "keep only this split")
    .addOption(repeatable("--match <glob>", "keep only these names or domains"))
    .option("--limit <n>", "keep only the first N")
    .addOption(repeatable("--field <field=column>", "where a field stands in the file, as in statement=lean_code"))
    .option("--header <file>", "Lean text for the problems that have no header")
    .optionsGroup("Protocol:")
    .option("--task <list>", "proof, choice, answer (default: whichever a problem has)")
    .option("--attempts <n>", "independent attempts at each proof (default: 1)")
    .option("--turns <n>", "turns of each attempt (default: 1; in a search 32; for a draft 4)")
    .addOption(repeatable("--protocol <list>", "whole or search; or several to compare, as in 48x1,16x3,search:1x48"))
    .option("--temperature <t>", "of openai provers (default: the server's)")
    .option("--hints", "tell provers the answer to a problem's multiple choice")
    .addOption(new Option("--compare-hints", "score each prover with and without hints").conflicts("hints"))
    .option("--grader <prover>", "a model to judge direct answers that do not match by rule")
    .optionsGroup("Building a set:")
    .option("--autoformalize", "draft, check and queue a statement for each problem that has none")
    .option("--reviewer <list>", "the models of the two semantic checks (default: the prover)")
    .optionsGroup("Options:")
    .addOption(
      repeatable("-o, --output <file>", "also write the report as .html, .csv, .json or .md; or the set as .jsonl"),
    );
  // A protocol has its own turns.
  const proverFlags = GROUPS.Provers.filter((name) => name !== "maxTurns");
  withFlags(command, ...proverFlags, "batch", "Run", "Workers", "Machine", "Fleet").action(async (file: string) => {
    const { evaluate } = await import("../eval/run.js");
    await evaluate(file, command);
  });
}
