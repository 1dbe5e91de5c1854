import type { Command } from "commander";
import { ANY_ASSISTANT } from "../../core/assistants.js";
import { withFlags } from "../flags.js";

export function registerProve(program: Command): void {
  const command = program
    .command("prove [project]")
    .description(`fill the holes of a ${ANY_ASSISTANT} project, of one FILE, or of the declaration at FILE:LINE`);
  withFlags(
    command,
    "apply",
    "keepGoing",
    "repair",
    "polish",
    "guidance",
    "keepWarm",
    "Scope",
    "Provers",
    "Run",
    "Workers",
    "Machine",
    "Fleet",
  ).action(async (project?: string) => {
    const { prove } = await import("../run/prove.js");
    await prove(project, command);
  });
}
