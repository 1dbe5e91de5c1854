# What HOL Light's core is called in Lean's own library, which needs no import.
#
# This table is model-labelled. A model chose each row, and compared the statement that Lean prints with the one in
# HOL Light's sources. A test checks that every name exists. No person has checked it, and nothing proves it.
#
# A theorem's row lists theorems that together say at least what it says, up to the order of arguments, the direction
# of an equation, and currying. A definition's row starts with the constant. A row with `omit` is not applicable.

constants:
  bool: { names: [], note: "`Prop`, unless a value is computed with." }
  num: [Nat]
  int: [Int]
  list: [List]
  option: [Option]
  "#": [Prod]
  "@": { names: [Classical.epsilon], note: "It needs `Nonempty`." }
  "?!": { names: [], note: "Write `∃ x, p x ∧ ∀ y, p y → y = x`." }
  o: [Function.comp]
  I: [id]
  FST: [Prod.fst]
  SND: [Prod.snd]
  INL: [Sum.inl]
  INR: [Sum.inr]
  NONE: [Option.none]
  SOME: [Option.some]
  ONE_ONE: [Function.Injective]
  ONTO: [Function.Surjective]
  WF: { names: [WellFounded], note: "In both, the smaller element is the relation's first argument." }
  SUC: { names: [Nat.succ], note: "Write `n + 1`." }
  PRE: { names: [Nat.pred], note: "Write `n - 1`." }
  EXP: { names: [Nat.pow], note: "Write `m ^ n`." }
  DIV: { names: [Nat.div], note: "Write `m / n`. In both, `m / 0 = 0`." }
  MOD: { names: [Nat.mod], note: "Write `m % n`. In both, `m % 0 = m`." }
  MAX: [Max.max]
  MIN: [Min.min]
  EVEN: { names: [], note: "Write `n % 2 = 0`." }
  ODD: { names: [], note: "Write `n % 2 = 1`." }
  divides: { names: [Dvd.dvd], note: "Write `a ∣ b`." }
  div: { names: [Int.ediv], note: "Write `a / b`, not `Int.tdiv` or `Int.fdiv`. In both, `a / 0 = 0`." }
  rem: { names: [Int.emod], note: "Write `a % b`, not `Int.tmod` or `Int.fmod`. In both, `a % 0 = a`." }
  NIL: [List.nil]
  CONS: [List.cons]
  APPEND: { names: [List.append], note: "Write `l ++ m`." }
  LENGTH: [List.length]
  MAP: [List.map]
  REVERSE: [List.reverse]
  REPLICATE: [List.replicate]
  BUTLAST: [List.dropLast]
  MEM: { names: [List.Mem], note: "Write `x ∈ l`." }
  ALL: { names: [], note: "`ALL P l` is `∀ x ∈ l, P x`." }
  EX: { names: [], note: "`EX P l` is `∃ x ∈ l, P x`." }
  FILTER: { names: [List.filter], note: "Lean's takes a function to `Bool`." }
  ITLIST: { names: [List.foldr], note: "`ITLIST f l b` is `l.foldr f b`." }
  HD: { names: [List.head!], note: "It needs `Inhabited`. HOL Light leaves `HD []` open." }
  TL: { names: [List.tail], note: "HOL Light leaves `TL []` open, and Lean's is `[]`." }
  LAST: { names: [List.getLast!], note: "It needs `Inhabited`. HOL Light leaves `LAST []` open." }
  EL: { names: [], note: "`EL n l` is `l[n]` if `n < l.length`. Beyond that, `l[n]!` need not obey its laws." }
  ZIP: { names: [List.zip], note: "HOL Light's is defined only for lists of one length." }

theorems:
  # Machinery
  ARITH: &numerals { omit: "It computes with HOL Light's numerals. Use decide, simp or omega." }
  ARITH_EQ: *numerals
  ARITH_LE: *numerals
  ARITH_LT: *numerals
  ARITH_GE: *numerals
  ARITH_GT: *numerals
  ARITH_ADD: *numerals
  ARITH_SUB: *numerals
  ARITH_MULT: *numerals
  ARITH_EXP: *numerals
  ARITH_SUC: *numerals
  ARITH_PRE: *numerals
  ARITH_EVEN: *numerals
  ARITH_ODD: *numerals
  ARITH_ZERO: *numerals
  BETA_THM: &byDefinition { omit: "It holds by definition in Lean." }
  ETA_AX: *byDefinition
  LET_DEF: *byDefinition
  LET_END_DEF: *byDefinition

  # Propositions
  TRUTH: [True.intro]
  EXCLUDED_MIDDLE: [Classical.em]
  CONJ_ASSOC: [and_assoc]
  CONJ_SYM: [and_comm]
  CONJ_ACI: [and_comm, and_assoc, and_left_comm, and_self_iff, and_self_left]
  DISJ_ASSOC: [or_assoc]
  DISJ_SYM: [or_comm]
  DISJ_ACI: [or_comm, or_assoc, or_left_comm, or_self_iff, or_self_left]
  IMP_CONJ: [and_imp]
  IMP_IMP: [and_imp]
  IMP_CONJ_ALT: [and_imp, and_comm]
  DE_MORGAN_THM: [Classical.not_and_iff_not_or_not, not_or]
  NOT_IMP: [Classical.not_imp]
  CONTRAPOS_THM: { names: [Decidable.not_imp_not], note: "It needs `Decidable`, which `classical` gives." }
  EQ_IMP: [Iff.mp]
  MONO_AND: [And.imp]
  MONO_OR: [Or.imp]
  LEFT_OR_DISTRIB: [and_or_left]
  RIGHT_OR_DISTRIB: [or_and_right]
  NOT_CLAUSES: [Classical.not_not, not_true, not_false_iff]
  AND_CLAUSES: [true_and, and_true, false_and, and_false, and_self]
  OR_CLAUSES: [true_or, or_true, false_or, or_false, or_self]
  IMP_CLAUSES: [true_imp_iff, imp_true_iff, false_imp_iff, imp_self, imp_false]
  EQ_CLAUSES: [true_iff, iff_true, false_iff, iff_false]
  COND_CLAUSES: [if_true, if_false]
  COND_ID: [ite_self]
  COND_RAND: [apply_ite]
  COND_SWAP: [ite_not]

  # Equality, quantifiers and choice
  EQ_REFL: [Eq.refl]
  EQ_SYM: [Eq.symm]
  EQ_SYM_EQ: [eq_comm]
  EQ_TRANS: [Eq.trans]
  EQ_EXT: [funext]
  FUN_EQ_THM: [funext_iff]
  EXISTS_REFL: [exists_eq]
  UNWIND_THM1: [exists_eq_left']
  UNWIND_THM2: [exists_eq_left]
  FORALL_UNWIND_THM1: [forall_eq']
  FORALL_UNWIND_THM2: [forall_eq]
  SWAP_FORALL_THM: [forall_comm]
  SWAP_EXISTS_THM: [exists_comm]
  MONO_FORALL: [forall_imp]
  MONO_EXISTS: [Exists.imp]
  NOT_EXISTS_THM: [not_exists]
  NOT_FORALL_THM: [Classical.not_forall]
  FORALL_AND_THM: [forall_and]
  AND_FORALL_THM: [forall_and]
  EXISTS_OR_THM: [exists_or]
  OR_EXISTS_THM: [exists_or]
  LEFT_IMP_EXISTS_THM: [exists_imp]
  LEFT_FORALL_IMP_THM: [exists_imp]
  RIGHT_IMP_FORALL_THM: [forall_comm]
  RIGHT_FORALL_IMP_THM: [forall_comm]
  LEFT_AND_EXISTS_THM: [exists_and_right]
  LEFT_EXISTS_AND_THM: [exists_and_right]
  RIGHT_AND_EXISTS_THM: [exists_and_left]
  RIGHT_EXISTS_AND_THM: [exists_and_left]
  FORALL_SIMP: { names: [forall_const], note: &nonempty "It needs `Nonempty`, which every type of HOL Light is." }
  EXISTS_SIMP: { names: [exists_const], note: *nonempty }
  SKOLEM_THM: [Classical.skolem]
  SELECT_AX: [Classical.epsilon_spec]

  # Functions and pairs
  o_DEF: [Function.comp, Function.comp_def]
  o_THM: [Function.comp_apply]
  I_DEF: [id, id_def]
  I_THM: [id_eq]
  I_O_ID: [Function.id_comp, Function.comp_id]
  FST: [Prod.fst]
  SND: [Prod.snd]
  PAIR: [Prod.eta]
  PAIR_EQ: [Prod.mk.injEq]
  FORALL_PAIR_THM: [Prod.forall]
  EXISTS_PAIR_THM: [Prod.exists]
  option_DISTINCT: [Option.some_ne_none]
  FORALL_OPTION_THM: [Option.forall]

  # Well-founded relations
  WF:
    names: [WellFounded]
    note: "HOL Light defines it by minimal elements, and Lean by accessibility. With choice they are the same."
  WF_SUBSET: [Subrelation.wf]

  # Natural numbers
  num_INDUCTION: [Nat.rec]
  num_RECURSION: [Nat.rec]
  num_WF: [Nat.strongRecOn]
  num_CASES: [Nat.eq_zero_or_eq_succ_pred]
  NOT_SUC: [Nat.succ_ne_zero]
  SUC_INJ: [Nat.succ_inj]
  PRE: [Nat.pred, Nat.pred_zero, Nat.pred_succ]
  ADD: [Nat.add, Nat.zero_add, Nat.succ_add]
  ADD_0: [Nat.add_zero]
  ADD_SUC: [Nat.add_succ]
  ADD1: [Nat.succ_eq_add_one]
  ADD_CLAUSES: [Nat.zero_add, Nat.add_zero, Nat.succ_add, Nat.add_succ]
  ADD_SYM: [Nat.add_comm]
  ADD_ASSOC: [Nat.add_assoc]
  ADD_AC: [Nat.add_comm, Nat.add_assoc, Nat.add_left_comm]
  ADD_EQ_0: [Nat.add_eq_zero_iff]
  EQ_ADD_RCANCEL: [Nat.add_right_cancel_iff]
  MULT: [Nat.mul, Nat.zero_mul, Nat.succ_mul]
  MULT_CLAUSES: [Nat.zero_mul, Nat.mul_zero, Nat.one_mul, Nat.mul_one, Nat.succ_mul, Nat.mul_succ, Nat.add_comm]
  MULT_SYM: [Nat.mul_comm]
  MULT_ASSOC: [Nat.mul_assoc]
  MULT_AC: [Nat.mul_comm, Nat.mul_assoc, Nat.mul_left_comm]
  MULT_2: [Nat.two_mul]
  MULT_EQ_0: [Nat.mul_eq_zero]
  LEFT_ADD_DISTRIB: [Nat.mul_add]
  RIGHT_ADD_DISTRIB: [Nat.add_mul]
  EXP: [Nat.pow, Nat.pow_zero, Nat.pow_succ']
  EXP_1: [Nat.pow_one]
  EXP_2: [Nat.pow_two]
  EXP_ADD: [Nat.pow_add]
  EXP_EQ_0: [Nat.pow_eq_zero]
  SUB: [Nat.sub, Nat.sub_zero, Nat.sub_succ]
  SUB_0: [Nat.zero_sub, Nat.sub_zero]
  SUB_REFL: [Nat.sub_self]
  SUB_ADD: [Nat.sub_add_cancel]
  ADD_SUB: [Nat.add_sub_cancel]
  ADD_SUB2: [Nat.add_sub_cancel_left]
  SUC_SUB1: [Nat.succ_sub_one]
  LE: [Nat.le, Nat.le_zero, Nat.le_add_one_iff]
  LT: [Nat.lt, Nat.not_lt_zero, Nat.lt_succ_iff_lt_or_eq]
  GE: [GE.ge, ge_iff_le]
  GT: [GT.gt, gt_iff_lt]
  LE_0: [Nat.zero_le]
  LT_0: [Nat.zero_lt_succ]
  LE_1: [Nat.pos_iff_ne_zero, Nat.one_le_iff_ne_zero]
  LT_NZ: [Nat.pos_iff_ne_zero]
  LE_REFL: [Nat.le_refl]
  LT_REFL: [Nat.lt_irrefl]
  LE_ANTISYM: [Nat.le_antisymm_iff]
  LE_TRANS: [Nat.le_trans]
  LT_TRANS: [Nat.lt_trans]
  LET_TRANS: [Nat.lt_of_le_of_lt]
  LTE_TRANS: [Nat.lt_of_lt_of_le]
  LE_CASES: [Nat.le_total]
  LT_CASES: [Nat.lt_trichotomy]
  NOT_LE: [Nat.not_le]
  NOT_LT: [Nat.not_lt]
  LT_IMP_LE: [Nat.le_of_lt]
  LE_LT: [Nat.le_iff_lt_or_eq]
  LT_LE: [Nat.lt_iff_le_and_ne]
  LE_SUC: [Nat.succ_le_succ_iff]
  LT_SUC: [Nat.succ_lt_succ_iff]
  LE_SUC_LT: [Nat.succ_le_iff]
  LT_SUC_LE: [Nat.lt_succ_iff]
  LE_ADD: [Nat.le_add_right]
  LE_EXISTS: [Nat.exists_eq_add_of_le, Nat.le_add_right]
  MAX: [Max.max, Nat.max_def]
  MIN: [Min.min, Nat.min_def]
  DIVISION: [Nat.div_add_mod', Nat.mod_lt]
  DIV_ZERO: [Nat.div_zero]
  MOD_ZERO: [Nat.mod_zero]
  DIV_MULT: [Nat.mul_div_cancel_left]
  MOD_LT: [Nat.mod_eq_of_lt]
  DIVIDES_ONE: [Nat.dvd_one]

  # Integers
  INT_OF_NUM_EQ: [Int.natCast_inj]
  INT_OF_NUM_LE: [Int.ofNat_le]
  INT_OF_NUM_LT: [Int.ofNat_lt]
  INT_OF_NUM_ADD: [Int.natCast_add]
  INT_OF_NUM_MUL: [Int.natCast_mul]
  INT_OF_NUM_SUB: [Int.ofNat_sub]

  # Lists
  list_INDUCT: [List.rec]
  list_RECURSION: [List.rec]
  NOT_CONS_NIL: [List.cons_ne_nil]
  CONS_11: [List.cons.injEq]
  APPEND: [List.append, List.nil_append, List.cons_append]
  APPEND_NIL: [List.append_nil]
  APPEND_ASSOC: [List.append_assoc]
  LENGTH: [List.length, List.length_nil, List.length_cons]
  LENGTH_APPEND: [List.length_append]
  LENGTH_MAP: [List.length_map]
  LENGTH_REPLICATE: [List.length_replicate]
  LENGTH_EQ_NIL: [List.length_eq_zero_iff]
  MAP: [List.map, List.map_nil, List.map_cons]
  MAP_APPEND: [List.map_append]
  REVERSE: [List.reverse, List.reverse_nil, List.reverse_cons]
  REPLICATE: [List.replicate, List.replicate_zero, List.replicate_succ]
  MEM: [List.Mem, List.not_mem_nil, List.mem_cons]
  FILTER:
    { names: [List.filter, List.filter_nil, List.filter_cons], note: &toBool "Lean's takes a function to `Bool`." }
  FILTER_APPEND: { names: [List.filter_append], note: *toBool }
  ITLIST: { names: [List.foldr, List.foldr_nil, List.foldr_cons], note: "`ITLIST f l b` is `l.foldr f b`." }
  TL: { names: [List.tail, List.tail_cons], note: "HOL Light leaves `TL []` open, and Lean's is `[]`." }
