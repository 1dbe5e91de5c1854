// A checker answers questions only at a declaration, and a role asks about the library before it has written one. So
// each question writes a probe, a module with the role's imports and one declaration, beside the book's modules, and
// takes it away again. If the probe imports nothing of the project's, one checker process serves all the worker's
// conversations.
import { dirname } from "node:path";
import type { Module } from "../../core/project.js";
import type { Checker, CheckRules } from "../../workspace/assistant.js";
import { hashOf } from "../../workspace/hash.js";
import { guardBranch } from "./branch-build.js";
import { importNewModules } from "./root-imports.js";
import type { TurnContext } from "./turn-context.js";

/** What a role can ask about the declarations in scope. */
export type LibraryLookup = Pick<Checker, "find" | "nearest" | "snippet">;

export interface Library extends LibraryLookup {
  /** The type of each of these names that is in scope and rests on no hole. One probe serves them all. */
  typesOf(names: readonly string[]): Promise<Map<string, string>>;
}

const PROBE = "LemmafleetSearch";

function isProjectModule({ baseline, changeContext }: TurnContext, name: string): boolean {
  return baseline.audited.has(name) || changeContext.book.pieces.some(({ module }) => module === name);
}

/** Its scope is a hash of all that it can see, so that a checker is reused exactly as long as that stays the same. */
function probeModule(turnContext: TurnContext, imports: readonly string[]): Module {
  const { branch, syntax, job, changeContext } = turnContext;
  const { origin } = job.assignment;
  const [neighbour] = changeContext.book.pieces;
  if (!neighbour) throw new Error("the book has no module");
  const ownImports = imports.filter((name) => isProjectModule(turnContext, name));
  const sources = ownImports.length > 0 ? [branch.workspace.commit, JSON.stringify(branch.edits())] : [];
  const scope = hashOf(origin.commit, JSON.stringify(origin.dependencies), ...imports, ...sources);
  return {
    name: neighbour.module.replace(/[^.]*$/, PROBE),
    file: `${dirname(neighbour.file)}/${PROBE}${syntax.extension}`,
    imports: ownImports,
    artifact: scope,
    scope,
  };
}

/** The rules for a checker whose findings are only read, and never land. */
export function lookUpRules({ job }: TurnContext): CheckRules {
  const seconds = job.assignment.settings.limits.checkSeconds;
  return { forbidden: [], refused: [], allowAxioms: [], seconds, signal: job.signal };
}

/** Looks at what is in scope after these imports. */
export function libraryAfter(turnContext: TurnContext, imports: readonly string[]): Library {
  const { branch, syntax } = turnContext;
  const { project } = branch.workspace;
  const rules = lookUpRules(turnContext);
  let dependenciesAreBuilt = imports.every((name) => isProjectModule(turnContext, name));
  /** Whether the edits passed the guard, by the scope of the probe that they were guarded for. */
  const passedByScope = new Map<string, boolean>();

  /** Opening a probe builds the project's modules that it imports, so edits that do not pass are set aside. */
  const mayKeepEdits = async ({ imports, scope }: Module): Promise<boolean> => {
    if (imports.length === 0 || branch.edits().length === 0) return true;
    const passed =
      passedByScope.get(scope) ?? (await branch.tentatively(() => guardBranch(turnContext))).kind === "guarded";
    passedByScope.set(scope, passed);
    return passed;
  };

  const ask = <T>(question: (checker: Checker) => Promise<T>): Promise<T> => {
    const probe = probeModule(turnContext, imports);
    return branch.tentatively(async () => {
      if (!(await mayKeepEdits(probe))) await branch.reset();
      // Listing the modules builds what they import from the dependencies. Edits might keep it from listing any, so
      // they are set aside unless the probe needs them.
      if (!dependenciesAreBuilt && probe.imports.length === 0) await branch.reset();
      await branch.write(probe.file, syntax.probeModuleText(probe.name, imports));
      if (!dependenciesAreBuilt) {
        await importNewModules(turnContext);
        await project.modules();
        dependenciesAreBuilt = true;
      }
      const [declaration] = await project.index(probe);
      if (!declaration) throw new Error(`${probe.file} has no declaration`);
      return question(await project.checker(probe, declaration, rules));
    });
  };
  return {
    find: (query) => ask((checker) => checker.find(query)),
    nearest: (name, limit) => ask((checker) => checker.nearest(name, limit)),
    snippet: (text) => ask((checker) => checker.snippet(text)),
    async typesOf(names): Promise<Map<string, string>> {
      const types = new Map<string, string>();
      if (names.length === 0) return types;
      await ask(async (checker) => {
        for (const name of names) {
          const found = await syntax.lookUp(checker, name);
          if ("type" in found) types.set(name, found.type);
        }
      });
      return types;
    },
  };
}
