import type { Command } from "commander";
import { withFlags } from "../flags.js";

export function registerDoctor(program: Command): void {
  const command = program
    .command("doctor [project]")
    .description("say what this machine lacks")
    .option("--install", "and get it");
  withFlags(command, "sandbox", "prover", "model", "endpoint", "offline").action(
    async (project: string | undefined, { install = false }) => {
      const { doctor } = await import("../doctor/run.js");
      await doctor(project, install, command);
    },
  );
}
