import { type Command, Option } from "commander";
import { repeatable } from "../flags.js";
import { onFleet } from "./on-fleet.js";

export function registerLook(program: Command): void {
  const look = (): Promise<typeof import("../look.js")> => import("../look.js");
  const add = (usage: string, about: string): Command => program.command(usage).description(about).helpGroup("Look:");
  const format = new Option("--format <format>", "the Markdown suits a pull request")
    .choices(["text", "markdown", "html"])
    .default("text");

  onFleet(add("status [run]", "list the runs, or say how one stands"), async () => (await look()).status);
  onFleet(add("watch <run>", "follow a run until it stops"), async () => (await look()).watch);
  onFleet(
    add("report <run>", "every theorem of a run, and where the money went")
      .addOption(format)
      .option("--approval", "only what awaits approval, each statement beside its source"),
    async () => (await look()).report,
  );
  onFleet(add("workers", "list the workers"), async () => (await look()).workers);
  onFleet(add("owners", "list the named tokens, and what each has spent"), async () => (await look()).owners);
  onFleet(add("shards <run>", "list a run's unfinished shards"), async () => (await look()).shards);
  onFleet(
    add("transcript <run> <name>", "show a model's conversations about a theorem"),
    async () => (await look()).transcript,
  );
  const issues = add("issues <run>", "list what is wrong with a run's project, or add or close an issue")
    .addOption(new Option("--add <title>", "file an issue").conflicts(["close", "reason"]))
    .option("--body <text>", "its details")
    .addOption(repeatable("--about <name>", "an item or a declaration that it concerns"))
    .addOption(new Option("--close <number>", "close an issue").conflicts(["body", "about"]))
    .option("--reason <text>", "why it is closed");
  onFleet(issues, async () => (await import("../issues.js")).issues);
}
