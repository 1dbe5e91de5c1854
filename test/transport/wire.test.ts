import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { z } from "zod";
import { FormalizeReport } from "../../core/formalize/report.js";
import { Role } from "../../core/formalize/schema.js";
import { Issue } from "../../core/issue.js";
import { Reservation } from "../../core/log/ledger.js";
import { CommonReport, EvalAdditions, Progress, RunArtifacts, RunReport } from "../../core/report.js";
import { METHODS, type Method } from "../../transport/contract.js";
import { FLEET_SERVICE } from "../../transport/definition.js";
import { describeMistake } from "../../transport/wire/codec.js";
import { RunAction } from "../../transport/wire/control.js";
import { Submission } from "../../transport/wire/run.js";
import { arbitraryOf } from "../support/arbitrary.js";
import { formalizeSpec, modelsFor } from "../support/runs.js";

const SEED = 20_240_607;

type Side = "request" | "response";

/** What the other end makes of a message, which is given as the proto's fields. */
function receive(method: Method, side: Side, wire: object) {
  const definition = FLEET_SERVICE[method];
  return METHODS[method][side].decode(definition[`${side}Deserialize`](definition[`${side}Serialize`](wire)));
}

function roundTrip(method: Method, side: Side, value: unknown) {
  return receive(method, side, METHODS[method][side].encode(value));
}

function samples<T>(schema: z.ZodType<T>, count: number) {
  return fc.sample(arbitraryOf(schema), { seed: SEED, numRuns: count });
}

const ProveReport = CommonReport.extend({ command: z.literal("prove") });
const FormalizeRunReport = CommonReport.extend({ command: z.literal("formalize"), formalization: FormalizeReport });
const EvalRunReport = CommonReport.extend({ command: z.literal("eval"), ...EvalAdditions.shape });

describe("a value that crosses the wire", () => {
  const cases: [string, Method, Side, z.ZodType][] = [
    ["a submission", "SubmitRun", "request", Submission],
    ["a run's artifacts", "GetRunArtifacts", "response", RunArtifacts],
    ["the report of prove", "GetReport", "response", ProveReport],
    ["the report of formalize", "GetReport", "response", FormalizeRunReport],
    ["the report of eval", "GetReport", "response", EvalRunReport],
    ["an action", "ControlRun", "request", z.object({ run: z.string(), action: RunAction })],
    ["a run's progress", "Watch", "response", Progress],
    ["a reservation", "Reserve", "request", Reservation.extend({ run: z.string() })],
    ["an issue", "FileIssue", "response", Issue],
  ];

  it.each(cases)("loses nothing of %s, and keeps null apart from absent", (_, method, side, schema) => {
    const property = fc.property(arbitraryOf(schema), (value) => {
      expect(roundTrip(method, side, value)).toStrictEqual(value);
    });
    fc.assert(property, { seed: SEED, numRuns: 100 });
  });

  it("is tried with every field that a report may have", () => {
    const tried = [ProveReport, FormalizeRunReport, EvalRunReport].flatMap(({ shape }) => Object.keys(shape));
    expect(new Set(tried)).toEqual(new Set(Object.keys(RunReport.shape)));
  });

  it.each(cases.slice(0, 3))("keeps the order of the keys of %s", (_, method, side, schema) => {
    for (const value of samples(schema, 20))
      expect(JSON.stringify(roundTrip(method, side, value))).toBe(JSON.stringify(schema.parse(value)));
  });

  it("tells an earlier client of no role that it would refuse", () => {
    const [sample] = samples(RunArtifacts, 1);
    const artifacts = { ...sample, spec: formalizeSpec("b".repeat(64), { models: modelsFor(Role.options) }) };
    const earlierRoles = Role.options.slice(0, Role.options.indexOf("progress") + 1);
    const { models } = METHODS.GetRunArtifacts.response.encode(artifacts).spec.formalize;
    expect(models).toHaveLength(earlierRoles.length);
    expect(Object.keys(roundTrip("Holdings", "response", artifacts).spec.models)).toEqual(earlierRoles);
  });

  it("keeps the order of an eval's domains, and names each row before its figures", () => {
    const report = samples(EvalRunReport, 50).find(({ provers }) => provers[0]?.results.length);
    const [scores] = samples(EvalRunReport.shape.provers.element.shape.byDomain.valueType, 1);
    report.provers[0].byDomain = { topology: scores, algebra: scores };
    const [contestant] = roundTrip("GetReport", "response", report).provers;
    expect(Object.keys(contestant.byDomain)).toEqual(["topology", "algebra"]);
    expect(Object.keys(contestant).slice(0, 5)).toEqual(["name", "prover", "protocol", "hints", "scored"]);
    expect(Object.keys(contestant.results[0]).slice(0, 4)).toEqual(["name", "line", "domain", "status"]);
  });
});

describe("a malformed request", () => {
  const [submission] = samples(Submission, 1);
  const wire = METHODS.SubmitRun.request.encode(submission);
  const { origin, settings } = wire;
  const withProverKind = (kind: number) => ({ settings: { ...settings, provers: [{ kind }] } });

  it.each([
    ["a key that is no id", { key: "../x" }, /at key/],
    ["no spec", { spec: null }, "spec: it is missing"],
    ["a spec of no kind", { spec: {} }, "spec: exactly one of prove, formalize, eval must be set"],
    ["a spec without its scope", { spec: { prove: { project: "p" } } }, "spec: prove: scope: it is missing"],
    ["an enum that is not set", withProverKind(0), "kind: KIND_UNSPECIFIED is none of"],
    ["an enum of a later version", withProverKind(9), /settings: provers: .*kind: 9 is none of/],
    ["an assistant of a later version", { origin: { ...origin, assistant: "unheard-of" } }, "origin: assistant: "],
    ["a path that leaves the project", { origin: { ...origin, untracked: ["../x"] } }, "leaves the project"],
    ["limits of zero", { settings: { ...settings, limits: {} } }, /at settings.limits.turns/],
  ])("is refused for %s, naming the field", (_, change, complaint) => {
    let message = "";
    try {
      receive("SubmitRun", "request", { ...wire, ...change });
    } catch (error) {
      message = describeMistake(error);
    }
    expect(message).toMatch(complaint);
  });

  it("is refused for two actions at once, and for a reason beyond the limit", () => {
    const control = (action: object) => () => receive("ControlRun", "request", { run: "r", action });
    expect(control({ pause: {}, remove: {} })).toThrow("exactly one of");
    expect(control({ reject: { reason: "x".repeat(20_001) } })).toThrow("Too big");
  });

  it("is refused for a worker without slots, or whose session is no id", () => {
    const hello = { name: "w", session: "s", slots: 1 };
    expect(receive("Join", "request", { hello }).hello).toMatchObject(hello);
    expect(() => receive("Join", "request", { hello: { ...hello, slots: 0 } })).toThrow("slots");
    expect(() => receive("Join", "request", { hello: { ...hello, session: "a.b >" } })).toThrow("session");
  });
});
