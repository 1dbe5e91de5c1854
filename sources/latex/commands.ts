/** The commands that the reader acts on. Most keep their meaning where a document defines them anew: see `macros.ts`. */
export const HEADING = /^\\(?:part|chapter|(?:sub){0,2}section)$/;
export const INCLUDE = /^\\(?:input|include|subfile(?:include)?|(?:sub)?(?:import|inputfrom|includefrom))$/;
export const PACKAGE = /^\\(?:usepackage|RequirePackage)$/;
export const EXTERNAL_DOCUMENT = /^\\z?externaldocument$/;
export const ANNOTATION_WITH_ARGUMENT = /^\\(?:label|uses|proves|lean|discussion)$/;
export const BARE_ANNOTATION = /^\\(?:leanok|mathlibok|notready|appendix|(?:front|main|back)matter)$/;
export const REFERENCE = /^\\(?:(?:eq|[cCvV]|[aA]uto|th|name|labelc|zc|hyper)?ref)$/;

export const NEW_THEOREM = /^\\(?:sp)?new(?:md)?(?:tcb|shaded)?theorem(?:env)?$/;
export const NEW_ENVIRONMENT =
  /^\\(?:(?:re)?newenvironment|(?:New|Renew|Provide|Declare)DocumentEnvironment|(?:New|Renew)Environ)$/;
export const NEW_MACRO =
  /^\\(?:(?:(?:re)?new|provide)(?:command|robustcmd)|(?:cs)?[gex]?def|@namedef|(?:New|Renew|Provide|Declare)(?:(?:Expandable)?Document|Robust)Command)$/;
export const OTHER_DEFINITION = /^\\(?:let|global|DeclareMathOperator|DeclarePairedDelimiter)$/;
export const VISIBILITY = /^\\(?:ex|in)clude(?:comment|version)$/;
export const COUNTER =
  /^\\(?:(?:new|set|addto|step|refstep)counter|newaliascnt|numberwithin|counterwith(?:in|out)|@addtoreset)$/;
export const SWITCH = /^\\(?:newif|(?:new|provide|set)(?:toggle|bool|boolean)|(?:toggle|bool)(?:true|false))$/;

/** What changes how the rest is read, and prints nothing. */
const DECLARATIONS = [NEW_THEOREM, NEW_ENVIRONMENT, NEW_MACRO, OTHER_DEFINITION, VISIBILITY, COUNTER, SWITCH];
const STRUCTURE = [HEADING, INCLUDE, PACKAGE, EXTERNAL_DOCUMENT, ANNOTATION_WITH_ARGUMENT, BARE_ANNOTATION];

function anyOf(patterns: readonly RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}

export const DECLARES = anyOf([...DECLARATIONS, /^\\declaretheorem$/]);
export const SHAPES_DOCUMENT = anyOf([...STRUCTURE, /^\\(?:documentclass|InputIfFileExists)$/]);
export const BUILT_IN = anyOf([DECLARES, SHAPES_DOCUMENT, REFERENCE, /^\\(?:begin|end)$/]);

/** Commands that take another's name without running it, each with the number of further arguments that are not run. */
export const MENTIONS = new Map<string, number>([
  ...["titleformat", "titlespacing", "titleclass", "assignpagestyle"].map((name) => [`\\${name}`, 0] as const),
  ...["string", "meaning", "show", "robustify", "undef"].map((name) => [`\\${name}`, 0] as const),
  ...["appto", "preto", "gappto", "gpreto", "g@addto@macro"].map((name) => [`\\${name}`, 1] as const),
  ...["pretocmd", "apptocmd", "xpretocmd", "xapptocmd"].map((name) => [`\\${name}`, 3] as const),
  ...["patchcmd", "xpatchcmd"].map((name) => [`\\${name}`, 4] as const),
]);
