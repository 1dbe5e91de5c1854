import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, it } from "vitest";
import { cluster, until } from "../../support/fleet.js";
import { holLightPath } from "../../support/hol-light.js";
import { scratch } from "../../support/lean.js";
import { byTheorem, call, type ModelRequest, turns } from "../../support/model-server/index.js";
import {
  byRole,
  cited,
  edit,
  expectComplete,
  implemented,
  inLibrary,
  leftOut,
  propose,
  userWith,
  write,
} from "./support.js";

async function words(root: string, targets: string) {
  const scope = ["--only", "lists.ml", ...targets.split(" ").flatMap((name) => ["--target", name])];
  const source = join(await holLightPath(), "lists.ml");
  return ["formalize", source, "--into", root, ...scope, "--budget", "10", "--prover", "anthropic", "--yes", "--json"];
}

const proving = (proofs: Record<string, string>) =>
  byTheorem(
    Object.fromEntries(Object.entries(proofs).map(([name, proof]) => [name, turns(call("submit", { proof }))])),
  );

const LEAN = `namespace Hol

/-- {{REVERSE}} -/
def reverse {α : Type} : List α → List α
  | [] => []
  | x :: l => reverse l ++ [x]

/-- {{REVERSE_APPEND}} -/
theorem reverse_append {α : Type} (l m : List α) : reverse (l ++ m) = reverse m ++ reverse l := sorry

/-- {{REVERSE_REVERSE}} -/
theorem reverse_reverse {α : Type} (l : List α) : reverse (reverse l) = l := sorry

/-- {{LENGTH_REVERSE}} -/
theorem length_reverse {α : Type} (l : List α) : (reverse l).length = l.length := sorry

/-- {{MAP_REVERSE}} -/
theorem map_reverse {α β : Type} (f : α → β) (l : List α) : reverse (l.map f) = (reverse l).map f := sorry

end Hol
`;
const LEAN_ENTRIES = [
  ..."REVERSE REVERSE_APPEND REVERSE_REVERSE LENGTH_REVERSE MAP_REVERSE"
    .split(" ")
    .map((id) => implemented(id, `Hol.${id.toLowerCase()}`)),
  ..."APPEND LENGTH MAP REPLICATE FILTER APPEND_NIL APPEND_ASSOC LENGTH_APPEND MAP_APPEND LENGTH_MAP LENGTH_REPLICATE FILTER_APPEND"
    .split(" ")
    .map((id) => inLibrary(id, `List.${id.toLowerCase()}`)),
];

it("ports 21 items of HOL Light's lists.ml to Lean, through the death of the coordinator", async () => {
  let isBack = false;
  const induction = (more = "") => `by induction l <;> simp_all [reverse${more}]`;
  const prover = proving({
    reverse_append: induction(),
    reverse_reverse: induction(", reverse_append"),
    length_reverse: induction(),
    map_reverse: induction(),
  });
  const { server, asked } = await userWith(
    byRole({
      sketcher: turns(async (request) => {
        await until(() => isBack);
        return [write("Hol/Lists.lean", cited(request, LEAN)), propose(LEAN_ENTRIES)];
      }),
      prover,
    }),
  );
  const fleet = await cluster();
  await fleet.worker("one", [], server.env);
  const root = join(scratch(), "hol");
  const targets = "REVERSE_REVERSE LENGTH_MAP LENGTH_REVERSE MAP_REVERSE FILTER_APPEND LENGTH_REPLICATE";
  const running = fleet.user.run(await words(root, targets));

  await until(() => asked("sketcher").length > 0);
  fleet.coordinator.child.kill("SIGKILL");
  await fleet.coordinator.child;
  await fleet.home.daemon(["coordinator", "--listen", fleet.address]).logged("in charge");
  isBack = true;

  const { json, stderr, exitCode } = await running;
  expect(stderr).toMatch(/in \S+ind_types.ml: list_INDUCT/);
  expect(json).toMatchObject({ state: "finished", counts: { proved: 4, open: 0 } });
  expect(exitCode).toBe(0);
  expect(json.formalization.catalogue).toHaveLength(21);
  expect(asked("sketcher")).toHaveLength(1);
  expect(asked("sketcher")[0].task).not.toContain("id: ADD_CLAUSES");
  expect(asked("sketcher")[0].task).toMatch(/ADD_CLAUSES: in the library:\nNat.zero_add .*: 0 \+ n = n/);
  expect(json.formalization.catalogue.find(({ item }) => item === "list_INDUCT")).toMatchObject({
    disposition: "library",
    library: ["List.rec"],
    reason: expect.stringContaining("model-labelled"),
  });
  expect(json.cost).toMatchObject({ usd: expect.closeTo(server.bill().usd, 6), unconfirmedUsd: 0 });
  await expectComplete(fleet.user, root, json.branch);
});

const AGDA = `{-# OPTIONS --safe #-}

module Hol.Lists where

open import Agda.Builtin.Equality
open import Agda.Builtin.List

data ⊥ : Set where

-- {{APPEND}}
_++_ : {A : Set} → List A → List A → List A
[] ++ m = m
(h ∷ t) ++ m = h ∷ (t ++ m)

-- {{HD}}. The first argument is the inhabitant that HOL Light takes for granted.
head : {A : Set} → A → List A → A
head some [] = some
head some (h ∷ t) = h

-- {{TL}}
tail : {A : Set} → List A → List A
tail [] = []
tail (h ∷ t) = t

-- {{NOT_CONS_NIL}}
∷≢[] : {A : Set} (h : A) (t : List A) → h ∷ t ≡ [] → ⊥
∷≢[] = ?

-- {{CONS_HD_TL}}
∷-head-tail : {A : Set} (some : A) (l : List A) → (l ≡ [] → ⊥) → l ≡ head some l ∷ tail l
∷-head-tail = ?

-- {{APPEND_NIL}}
++-[] : {A : Set} (l : List A) → l ++ [] ≡ l
++-[] = ?
`;
const TWIN = "\nrest : {B : Set} → List B → List B\nrest [] = []\nrest (x ∷ xs) = xs\n";
const POSTULATE = "\npostulate choice : {A : Set} → A\n";

function agdaEntries({ task }: ModelRequest) {
  const names = {
    APPEND: "_++_",
    HD: "head",
    TL: "tail",
    NOT_CONS_NIL: "∷≢[]",
    CONS_HD_TL: "∷-head-tail",
    APPEND_NIL: "++-[]",
  };
  return [...task.matchAll(/^id: (.*)$/gm)].map(([, id]) => {
    if (id in names) return implemented(id, `Hol.Lists.${names[id]}`);
    return id === "list_INDUCT" ? inLibrary(id, "Agda.Builtin.List.List") : leftOut(id, "Pattern matching gives it.");
  });
}

it("ports a HOL Light closure to an Agda project that passes --safe", async () => {
  const file = "src/Hol/Lists.agda";
  const support = (...names: string[]) => names.map((name) => ({ name: `Hol.Lists.${name}`, item: "NOT_CONS_NIL" }));
  const { asked, user } = await userWith(
    byRole({
      sketcher: turns(
        (request) => [
          write(file, cited(request, AGDA) + POSTULATE),
          propose(agdaEntries(request), support("⊥", "choice")),
        ],
        (request) => [edit(file, POSTULATE, TWIN), propose(agdaEntries(request), support("⊥", "rest"))],
        (request) => [edit(file, TWIN, ""), propose(agdaEntries(request), support("⊥"))],
      ),
      prover: proving({
        "∷≢[]": "∷≢[] h t ()",
        "∷-head-tail": "∷-head-tail some [] full with full refl\n... | ()\n∷-head-tail some (h ∷ t) full = refl",
        "++-[]": "++-[] [] = refl\n++-[] (h ∷ t) rewrite ++-[] t = refl",
      }),
    }),
  );
  const root = join(scratch(), "hol");
  const { json } = await user.run([...(await words(root, "CONS_HD_TL APPEND_NIL")), "--to", "agda"]);
  expect(json).toMatchObject({ state: "finished", reason: null, counts: { proved: 3, open: 0 } });

  const [first, postulating, duplicating] = asked("sketcher");
  expect(first.system).toContain("Every HOL Light type is inhabited");
  expect(first.system).toContain("Foundations are built, not postulated");
  expect(postulating.last).toMatch(/choice.*axiom|postulate/);
  expect(duplicating.last).toContain("Hol.Lists.rest equals Hol.Lists.tail");

  const clone = await expectComplete(user, root, json.branch);
  expect(readFileSync(join(clone, "src/Hol.agda"), "utf8")).toContain("import Hol.Lists");
  const checked = await execa("agda", ["--safe", "src/Hol.agda"], {
    cwd: clone,
    env: { LC_ALL: "C.UTF-8" },
    reject: false,
  });
  expect([checked.exitCode, checked.stdout]).toEqual([0, expect.stringContaining("Checking Hol.Lists")]);
});
