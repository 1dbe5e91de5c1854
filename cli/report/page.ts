import { InputError } from "../../core/errors.js";
import { ProblemSet } from "../../core/eval/problem.js";
import { EvalReport } from "../../core/eval/report.js";
import type { RunReport } from "../../core/report.js";
import { renderHtml } from "../../reports/eval/html.js";
import { renderRunGraph } from "../../reports/run/graph.js";
import { graphOfSnapshot } from "../../workspace/project-graph.js";
import type { Fleet } from "../fleet/connect.js";

/** The page of a run: the scores and problems of an evaluation, or else the graph of its project. */
export async function reportPage(fleet: Fleet, report: RunReport): Promise<string> {
  const { key, spec, trunk, settings } = await fleet.client.call("GetRunArtifacts", { run: report.run });
  if (spec.command === "eval") {
    const { problems } = await fleet.blobs(key).read(spec.set, ProblemSet);
    return renderHtml(EvalReport.parse(report), problems);
  }
  if (!trunk) throw new InputError(`${report.run} has not built its project yet, so there is nothing to draw.`);
  return renderRunGraph(await graphOfSnapshot(trunk, fleet.blobs(key), settings.allowAxioms), report);
}
