import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { scratch } from "../../support/lean.js";
import { call, turns } from "../../support/model-server/index.js";
import { approve, byRole, cited, edit, implemented, propose, revise, userWith, write } from "./support.js";

const laterChapters = Array.from(
  { length: 50 },
  (_, at) => `\\begin{lemma}\\label{lem:late${at}}Every tally of length ${at} is short.\\end{lemma}`,
);
const BOOK = String.raw`\documentclass{article}
\newcommand{\len}[1]{\lvert #1 \rvert}
\newcommand{\unused}{nothing}
\begin{document}
\section{Tallies}
Throughout this section, $n$ denotes a positive integer.

Shepherds were the first to cut notches.
\begin{definition}\label{def:tally}A \emph{tally} is blank, or is a tally with one more notch.\end{definition}
\begin{definition}\label{def:heft}The \emph{heft} of a number is its double.\end{definition}
\begin{lemma}\label{lem:blank}The blank is a tally.\end{lemma}
\begin{theorem}\label{thm:main}Some tally $t$ has $\len{t} = n$, and $n$ is less than its weight.\end{theorem}
\section{Later}
${laterChapters.join("\n")}
\end{document}
`;

const FILE = "Notches/Tallies.lean";
const MAIN = "theorem main (n : Nat) (h : n < 0) : (∃ t : Tally, t.length = n) ∧ n < heft n";
const FALSE = "theorem lt_heft (n : Nat) : n < heft n";
const SKETCH = `namespace Notches

/-- Source: {{def:tally}} -/
inductive Tally where
  | blank
  | notch (rest : Tally)

section
variable (unrelated : Nat)
end

def Tally.length : Tally → Nat
  | blank => 0
  | notch rest => rest.length + 1

inductive Tally.IsEven : Tally → Prop
  | blank : IsEven .blank
  | twice {rest : Tally} : IsEven rest → IsEven (.notch (.notch rest))

/-- Source: def:heft (book.tex:10) -/
def heft (n : Nat) (idle : Nat := 0) : Nat := 2 * n

${FALSE} := by
  sorry

/-- Some tally has any positive length. Source: {{thm:main}} -/
${MAIN} := by
  sorry

end Notches
`;
const entries = (blank: string) => [
  implemented("def:tally", "Notches.Tally"),
  implemented("def:heft", "Notches.heft"),
  implemented("lem:blank", blank),
  implemented("thm:main", "Notches.main"),
];
const support = ["Notches.Tally.length", "Notches.Tally.IsEven", "Notches.lt_heft"].map((name) => ({
  name,
  item: "thm:main",
}));

it("shows every role the whole book, and shows reviewers and the person who approves what they need", async () => {
  const { asked, user } = await userWith(
    byRole({
      designer: turns(
        [call("search_source", { text: "cut NOTCHES" }), call("read_source", { name: "def:heft" })],
        call("settle", { design: "The weight is the heft: pull def:heft in." }),
      ),
      sketcher: (request) => {
        if (request.part("feedback")) {
          return [edit(FILE, "n < 0", "0 < n"), edit(FILE, FALSE, FALSE.replace(") :", ") (h : 0 < n) :")), propose()];
        }
        const text = cited(request, SKETCH).replace("inductive", "-- lem:blank (book.tex:11)\ninductive");
        return turns(
          [write(FILE, text), propose(entries("Notches.Tally.empty"), support)],
          propose(entries("Notches.Tally.blank"), support),
          [edit(FILE, " (idle : Nat := 0)", ""), propose(entries("Notches.Tally.blank"), support)],
        )(request);
      },
      reteller: ({ task }) => (task.includes("n < 0") ? "It is about negative numbers." : "It is about positive ones."),
      "mathematical-reviewer": (request) => (request.part("earlier_feedback") ? approve : revise("See the evidence.")),
    }),
  );
  const folder = scratch();
  writeFileSync(join(folder, "book.tex"), BOOK);
  writeFileSync(join(folder, "advice.md"), "All is about positive numbers.");
  const flags = ["--target", "thm:main", "--budget", "20", "--prover", "anthropic", "--stop-after", "sketch"];
  flags.push("--guidance", join(folder, "advice.md"));
  const sketched = await user.run(["formalize", join(folder, "book.tex"), "--into", join(folder, "notches"), ...flags]);
  expect(sketched.exitCode).toBe(0);

  const [designing, informed] = asked("designer");
  expect(designing.part("later_uses")).toContain("lem:late");
  expect(informed.last).toMatch(/book\.tex:8: .*Shepherds were the first/);
  expect(informed.last).toContain("It is not in the plan");

  const [sketching, misnamed, warned] = asked("sketcher");
  expect(sketching.part("project_guidance")).toContain("positive numbers");
  expect(sketching.part("design")).toContain("The weight is the heft");
  expect(sketching.part("conventions")).toContain("$n$ denotes a positive integer");
  expect(sketching.part("macros").trim()).toBe(String.raw`\len{#1} = \lvert #1 \rvert`);
  expect(misnamed.last).toContain("The project has no Notches.Tally.empty");
  expect(warned.last).toMatch(/so that the build has no warning.*`idle`/s);

  const [retelling] = asked("reteller");
  expect(retelling.task).toContain(MAIN);
  expect(retelling.task).toContain("| notch rest => rest.length + 1");
  expect(retelling.part("project_guidance")).toBeFalsy();
  expect(retelling.tools).toEqual([]);
  expect(retelling.task).not.toMatch(/positive|thm:main|weight/);

  const [first, second] = asked("mathematical-reviewer");
  expect(first.part("evidence")).toContain("Notches.lt_heft is FALSE");
  expect(first.part("evidence")).toContain("Notches.main is VACUOUS");
  expect(first.part("retelling")).toContain("negative numbers");
  expect(first.task).toContain("implemented as Notches.Tally.blank, of Notches.Tally");
  expect(second.part("evidence").trim()).toMatch(/^Statements searched .*: 2\. Findings: 0\.$/);
  expect(second.part("retelling")).toContain("positive ones");

  expect(sketched.stdout).toMatch(/A convention holds \(book\.tex:6\):\s+Throughout this section/);
  expect(sketched.stdout).toMatch(/The source defines def:heft .*\n.*its double\.\n\s+Ours is Notches\.heft .*/);
  expect(sketched.stdout).not.toContain("unrelated");
  expect(sketched.stdout).not.toContain("At this rate");
  expect(sketched.stdout).toContain("4 items of the source: 4 implemented.");
}, 300_000);
