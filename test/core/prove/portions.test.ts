import fc from "fast-check";
import { expect, it } from "vitest";
import { planPortions } from "../../../core/prove/portions.js";

const LEAVES = ["A", "B", "C", "D", "E", "F", "G", "H"];

function plan(imports: Record<string, string[]>, edited: string[], workers: number) {
  const modules = Object.entries(imports).map(([name, own]) => ({ name, imports: own }));
  return planPortions(modules, new Set(edited), workers).map((portion) => portion.sort().join(" "));
}

const leavesOn = (...imports: string[]) => Object.fromEntries(LEAVES.map((name) => [name, imports]));

it("shares independent modules evenly, and leaves out a root that imports them all, edited or not", () => {
  const project = { ...leavesOn("Base"), Base: [], Root: LEAVES };
  expect(plan(project, LEAVES, 4)).toEqual(["A B", "C D", "E F", "G H"]);
  expect(plan(project, [...LEAVES, "Root"], 3)).toEqual(["A B C", "D E F", "G H"]);
});

it("gives every portion an edited module that they all import, and builds what imports it though it is not edited", () => {
  expect(plan({ ...leavesOn("Base"), Base: [] }, ["Base"], 2)).toEqual(["A B Base C D", "Base E F G H"]);
});

it("keeps a module with the only portion that it imports from", () => {
  expect(plan({ ...leavesOn(), User: ["A", "B"] }, LEAVES, 2)).toEqual(["A B C D User", "E F G H"]);
});

it.each([
  ["one worker", leavesOn(), LEAVES, 1],
  ["few edited modules", leavesOn(), ["A", "B", "C"], 8],
  ["a chain", Object.fromEntries(LEAVES.map((name, at) => [name, LEAVES.slice(0, at)])), LEAVES, 8],
])("does not divide a batch for %s", (_, project, edited, workers) => {
  expect(plan(project, edited, workers)).toEqual([]);
});

it("puts into a portion every edited module that it imports, at any distance", () => {
  const moduleSpec = fc.record({ isEdited: fc.boolean(), picks: fc.array(fc.nat(), { maxLength: 2 }) });
  let divided = 0;
  fc.assert(
    fc.property(
      fc.array(moduleSpec, { minLength: 20, maxLength: 40 }),
      fc.integer({ min: 2, max: 6 }),
      (specs, workers) => {
        const importsOf = (at: number) => (at === 0 ? [] : specs[at].picks.map((pick) => pick % at));
        const modules = specs.map((_, at) => ({ name: String(at), imports: importsOf(at).map(String) }));
        const edited = new Set(modules.filter((_, at) => specs[at].isEdited).map(({ name }) => name));
        const portions = planPortions(modules.toReversed(), edited, workers);
        expect(portions.length).toBeLessThanOrEqual(workers);
        if (portions.length > 0) divided++;
        for (const portion of portions) {
          const reached = new Set(portion);
          for (const name of reached) for (const imported of modules[name].imports) reached.add(imported);
          expect([...reached].filter((name) => edited.has(name) && !portion.includes(name))).toEqual([]);
        }
      },
    ),
    { seed: 1 },
  );
  expect(divided).toBeGreaterThan(50);
});
