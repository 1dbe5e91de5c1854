/** Finds where JSON is broken. The runtime's own message often does not say, and differs between its versions. */
const TOKEN = /[ \t\n]*(?:([[\]{},:])|("[^"\\\n]*(?:\\.[^"\\\n]*)*")|([^ \t\n[\]{},:"]+|"))/gy;

/** What may come next. After `[` or `{` the closing bracket may come too. */
type Expected =
  "a value" | "a key in double quotes" | "a colon" | "a comma or a closing bracket" | "the end of the file";

export interface JsonFault {
  offset: number;
  problem: string;
}

function isScalar(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function describe(token: string, expected: Expected): string {
  if (token === '"') return "a string is not closed on its line. Write a line break in it as \\n";
  if (token.startsWith('"') && !isScalar(token)) return "a string has a tab or a bad escape. Write a backslash as \\\\";
  return `expected ${expected}, but found ${token.slice(0, 20)}`;
}

/** The first fault of a text that is not valid JSON. */
export function findJsonFault(text: string): JsonFault {
  const closers: string[] = [];
  let expected: Expected = "a value";
  let previous = { token: "", offset: 0 };
  const afterValue = (): Expected => (closers.length > 0 ? "a comma or a closing bracket" : "the end of the file");
  for (const match of text.matchAll(TOKEN)) {
    const token = match[1] ?? match[2] ?? match[3] ?? "";
    const offset = match.index + match[0].length - token.length;
    const closes = token === closers.at(-1);
    if (closes && previous.token === ",") {
      return { offset: previous.offset, problem: `a comma comes before the closing ${token}. Remove it` };
    }
    if (closes && (expected === "a comma or a closing bracket" || /^[[{]$/.test(previous.token))) {
      closers.pop();
      expected = afterValue();
    } else if (expected === "a value" && (token === "[" || token === "{")) {
      closers.push(token === "[" ? "]" : "}");
      expected = token === "[" ? "a value" : "a key in double quotes";
    } else if (expected === "a value" && isScalar(token)) {
      expected = afterValue();
    } else if (expected === "a key in double quotes" && match[2] && isScalar(token)) {
      expected = "a colon";
    } else if (expected === "a colon" && token === ":") {
      expected = "a value";
    } else if (expected === "a comma or a closing bracket" && token === ",") {
      expected = closers.at(-1) === "]" ? "a value" : "a key in double quotes";
    } else {
      return { offset, problem: describe(token, expected) };
    }
    previous = { token, offset };
  }
  return { offset: previous.offset, problem: `expected ${expected}, but the text ends here` };
}
