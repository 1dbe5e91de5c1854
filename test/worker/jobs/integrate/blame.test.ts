import { expect, it } from "vitest";
import { blameErrors, linesOfMembers } from "../../../../worker/jobs/integrate/blame.js";

const TEXT = "-- é\nhelper\n\nfirst\n  more\nother\nmutual\n  left\n  right\nend\nlast";
const SOURCE = Buffer.from(TEXT);

function indexed(id: string, helpers: string, start: string, end: string) {
  const command = [SOURCE.indexOf(start), SOURCE.indexOf(end) + end.length];
  return { id, file: "M.lean", helpers: [SOURCE.indexOf(helpers), command[0]], command };
}

const INDEX = [
  indexed("last", "last", "last", "last"),
  indexed("first", "helper", "first", "more"),
  indexed("other", "other", "other", "other"),
  indexed("left", "mutual", "mutual", "end"),
  indexed("right", "mutual", "mutual", "end"),
];

it("blames a member for its own lines, helpers included, and nobody for a line that two share", () => {
  const written = linesOfMembers(SOURCE, INDEX, new Set(["first", "left", "right", "last"]));
  const blamedAt = (line: number, file = "M.lean") =>
    blameErrors([{ file, line, message: "" }], written)
      .map(({ id }) => id)
      .join();
  const blamed = TEXT.split("\n").map((_, at) => blamedAt(at + 1));
  expect(blamed).toEqual(["", "first", "first", "first", "first", "", "", "", "", "", "last"]);
  expect(blamedAt(2, "Other.lean")).toBe("");
});
