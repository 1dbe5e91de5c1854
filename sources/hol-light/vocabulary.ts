/** What is known of OCaml's and HOL Light's own names without loading either. */

function words(text: string): ReadonlySet<string> {
  return new Set(text.trim().split(/\s+/));
}

export const KEYWORDS = words(`and as assert begin do done downto else end exception for fun function if in include
  lazy let match mod module of open or rec sig struct then to try type val when while with`);

export const LAMBDAS = words("fun function");
export const TACTICALS = words("THEN THENL THENC ORELSE ORELSEC THEN_TCL ORELSE_TCL");
export const INFIXES = words("o upto F_F");

export const LOADERS = words("needs loads loadt use use_file flyspeck_needs");
export const PROVERS = words("prove prove_by_refinement TAC_PROOF PROVE");
export const DEFINERS = words(`new_definition new_basic_definition new_recursive_definition new_inductive_definition
  new_inductive_set new_specification new_type_definition new_basic_type_definition define define_type
  define_quotient_type define_finite_type`);

/** Functions that return theorems. */
export const RULES = words(`ABS AC ADD_ASSUM ALPHA AP_TERM AP_THM ASSUME BETA CCONTR CHOOSE CONJ CONJUNCT1 CONJUNCT2
  CONJUNCTS CONJ_PAIR CONTR CONTRAPOS DISCH DISCH_ALL DISJ1 DISJ2 DISJ_CASES EQF_ELIM EQF_INTRO EQT_ELIM EQT_INTRO EQ_MP
  EXISTENCE EXISTS GEN GENL GEN_ALL GSYM IMP_TRANS INST INSTANTIATE INST_TYPE INT_ARITH ISPEC ISPECL ITAUT MATCH_MP
  MESON METIS MK_COMB MP NOT_ELIM NOT_INTRO PART_MATCH PINST PROVE_HYP REAL_ARITH REAL_FIELD REAL_RING NUM_RING INT_RING
  REFL SPEC SPECL SPEC_ALL SUBS SYM TAUT TRANS UNDISCH UNDISCH_ALL cases distinctness injectivity derive_strong_induction
  prove_cases_thm prove_constructors_distinct prove_constructors_injective prove_recursive_functions_exist
  prove_general_recursive_function_exists prove_inductive_relations_exist new_axiom mk_thm
  lift_theorem`);

/** Functions whose first argument is a theorem. */
const TAKE_THEOREM = words(`MP_TAC MATCH_MP_TAC ACCEPT_TAC MATCH_ACCEPT_TAC ASSUME_TAC STRIP_ASSUME_TAC SUBST1_TAC
  SUBST_ALL_TAC CONTR_TAC DISJ_CASES_TAC CHOOSE_TAC GSYM SYM MP MATCH_MP SPEC_ALL GEN_ALL CONJ CONJUNCT1 CONJUNCT2
  CONJUNCTS TRANS REWR_CONV`);

export function takesTheorem(name: string): boolean {
  return TAKE_THEOREM.has(name);
}

/** Whether the function's first argument is a list of theorems. */
export function takesTheorems(name: string): boolean {
  return /(?:^|_)(?:(?:REWRITE|SIMP|MESON|METIS|SET)_(?:TAC|RULE|CONV)|MESON|METIS)$/.test(name);
}

/** Functions that only hand on the theorems of their arguments. */
export const CARRIERS = words("time fst snd hd last el map end_itlist itlist rev_itlist funpow repeat");

/** Tactics, and the functions on terms and lists that proofs use, whose names do not give them away. */
const PROGRAMS = words(`REPEAT TRY EVERY FIRST MAP_EVERY MAP_FIRST ASM ASSUM_LIST EVERY_ASSUM FIRST_ASSUM FIRST_X_ASSUM
  POP_ASSUM POP_ASSUM_LIST HYP K I C W concl hyp rand rator lhs rhs lhand body bndvar frees type_of tl rev length filter
  not can check true false _`);

/** The functions that test, build and take apart terms. */
const TERM_SYNTAX = /^(?:is|mk|dest)_(?:eq|neg|imp|conj|disj|forall|exists|var|abs|comb|cond)$/;

/** Whether this infix word joins programs: a tactical, or `o`, which composes functions. */
export function isCombinator(word: string): boolean {
  return word === "o" || TACTICALS.has(word);
}

/** HOL Light names tactics and conversions by their endings. */
export function isTacticName(name: string): boolean {
  return /_(?:TAC|THEN|THENL|TCL|ASSUM)(?:\d*'*$|_)|_(?:tac|ss)\d*$/.test(name);
}

export function isRuleName(name: string): boolean {
  return RULES.has(name) || /(?:_RULE|CONV|_ARITH|_rule|_conv)\d*'*$/.test(name);
}

export function isTactic(name: string): boolean {
  return isTacticName(name) || PROGRAMS.has(name);
}

export function isProgramName(name: string): boolean {
  const known = PROVERS.has(name) || DEFINERS.has(name) || CARRIERS.has(name);
  return known || isTactic(name) || isRuleName(name) || TERM_SYNTAX.test(name);
}
