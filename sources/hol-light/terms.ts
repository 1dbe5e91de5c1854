/** A shallow reading of HOL terms: enough to tell which constants they define and mention. */

export const WORD = /[A-Za-z_][\w']*|[-+*/\\<=>@^|&!?~#%$]+|\S/g;
export const BINDERS = new Set(["!", "?", "?!", "\\", "@", "lambda"]);

function wordsOf(term: string): string[] {
  return term.replace(/\/\/.*/g, "").match(WORD) ?? [];
}

/** The words of a term, without the variables that it binds. Types of bound variables stay. */
export function freeWords(term: string): string[] {
  const bound = new Set<string>();
  const free: string[] = [];
  // The words of `!(x:A) y. p x y` are, in turn, variables, a type, variables and the body.
  let part: "body" | "variables" | "type" = "body";
  for (const word of wordsOf(term)) {
    if (BINDERS.has(word.replace(/^~/, ""))) part = "variables";
    else if (word === ".") part = "body";
    else if (part !== "body" && word === ":") part = "type";
    else if (part !== "body" && word === ")") part = "variables";
    else if (part === "variables" && /^\w/.test(word)) bound.add(word);
    if (!bound.has(word)) free.push(word);
  }
  return free;
}

/** The conjuncts of `(a) /\ (b) /\ (c)`; of any other term, the term itself. */
export function conjuncts(term: string): string[] {
  const parts: string[] = [];
  let depth = 0;
  let start = 0;
  let outside = "";
  for (let at = 0; at < term.length; at++) {
    if (term[at] === "(") {
      if (depth === 0) start = at + 1;
      depth++;
    } else if (term[at] === ")") {
      depth--;
      if (depth === 0) parts.push(term.slice(start, at));
    } else if (depth === 0) {
      outside += term[at];
    }
  }
  const isConjunction = parts.length > 1 && outside.replace(/\s/g, "") === "/\\".repeat(parts.length - 1);
  return isConjunction ? parts : [term];
}

/** The constant on the left of an equation, or in the conclusion of a rule. */
function headConstant(clause: string, infixes: ReadonlySet<string>): string | undefined {
  const words = freeWords(clause);
  const equals = words.findIndex((word) => word === "=" || word === "<=>");
  const arrow = words.indexOf("==>");
  const isRule = equals < 0 || (arrow >= 0 && arrow < equals);
  const head = isRule ? words.slice(words.lastIndexOf("==>") + 1) : words.slice(0, equals);
  const afterBinders = head.slice(head.indexOf(".") + 1);
  return afterBinders.find((word) => infixes.has(word)) ?? afterBinders.find((word) => /^[A-Za-z_]/.test(word));
}

/** The constants that the equations or rules of a defining term are about. */
export function definedConstants(term: string, infixes: ReadonlySet<string>): string[] {
  return [...new Set(conjuncts(term).flatMap((clause) => headConstant(clause, infixes) ?? []))];
}

/** The names that a definer's string declares: one name, or a datatype with its constructors. */
export function declaredNames(text: string): string[] {
  return text.split(/[=|;]/).flatMap((part) => /[A-Za-z_][\w']*/.exec(part)?.[0] ?? []);
}

export function isEquationFor(term: string, name: string, infixes: ReadonlySet<string>): boolean {
  return /(?<![=<>])(?:=|<=>)(?![=>])/.test(term) && definedConstants(term, infixes).includes(name);
}
