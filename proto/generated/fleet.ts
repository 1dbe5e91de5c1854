// Generated from proto/fleet.proto by `npm run generate`. Do not edit.
import type { Long, MethodDefinition } from "@grpc/proto-loader";

export interface Admission__Input {
  'kind'?: (string);
  'seconds'?: (number | string);
  'budget'?: (string);
  'left'?: (number | string | Long);
}

export interface Admission {
  'kind': (string);
  'seconds': (number);
  'budget': (string);
  'left': (number);
}

export interface AnswerRate__Input {
  'right'?: (number);
  'of'?: (number);
  'rate'?: (number | string);
  'interval'?: (Interval__Input | null);
  'byModel'?: (number);
}

export interface AnswerRate {
  'right': (number);
  'of': (number);
  'rate': (number);
  'interval': (Interval | null);
  'byModel': (number);
}

export interface BackupPart__Input {
  'bytes'?: (Buffer | Uint8Array | string);
}

export interface BackupPart {
  'bytes': (Buffer);
}

export interface BlobName__Input {
  'key'?: (string);
  'id'?: (string);
}

export interface BlobName {
  'key': (string);
  'id': (string);
}

export interface Blueprint_Place__Input {
  'file'?: (string);
  'line'?: (number);
  'column'?: (number);
}

export interface Blueprint_Place {
  'file': (string);
  'line': (number);
  'column': (number);
}

export interface Blueprint__Input {
  'lean'?: (string)[];
  'statementOk'?: (boolean);
  'proofOk'?: (boolean);
  'statementAt'?: (Blueprint_Place__Input | null);
  'proofAt'?: (Blueprint_Place__Input | null);
  '_proofAt'?: "proofAt";
}

export interface Blueprint {
  'lean': (string)[];
  'statementOk': (boolean);
  'proofOk': (boolean);
  'statementAt': (Blueprint_Place | null);
  'proofAt'?: (Blueprint_Place | null);
}

export const BrokenReport_Kind = {
  KIND_UNSPECIFIED: 'KIND_UNSPECIFIED',
  KIND_PROOF: 'KIND_PROOF',
  KIND_COMMAND: 'KIND_COMMAND',
  KIND_MODULE: 'KIND_MODULE',
} as const;

export type BrokenReport_Kind__Input =
  | 'KIND_UNSPECIFIED'
  | 0
  | 'KIND_PROOF'
  | 1
  | 'KIND_COMMAND'
  | 2
  | 'KIND_MODULE'
  | 3

export type BrokenReport_Kind = typeof BrokenReport_Kind[keyof typeof BrokenReport_Kind]

export interface BrokenReport__Input {
  'kind'?: (BrokenReport_Kind__Input);
  'file'?: (string);
  'line'?: (number);
  'name'?: (string);
  'message'?: (string);
  'inScope'?: (boolean);
  'column'?: (number);
  '_name'?: "name";
  '_column'?: "column";
}

export interface BrokenReport {
  'kind': (BrokenReport_Kind);
  'file': (string);
  'line': (number);
  'name'?: (string);
  'message': (string);
  'inScope': (boolean);
  'column'?: (number);
}

export const CatalogueRow_Approval = {
  APPROVAL_UNSPECIFIED: 'APPROVAL_UNSPECIFIED',
  APPROVAL_APPROVED: 'APPROVAL_APPROVED',
  APPROVAL_AWAITING: 'APPROVAL_AWAITING',
  APPROVAL_REJECTED: 'APPROVAL_REJECTED',
  APPROVAL_NOT_BY_A_PERSON: 'APPROVAL_NOT_BY_A_PERSON',
} as const;

export type CatalogueRow_Approval__Input =
  | 'APPROVAL_UNSPECIFIED'
  | 0
  | 'APPROVAL_APPROVED'
  | 1
  | 'APPROVAL_AWAITING'
  | 2
  | 'APPROVAL_REJECTED'
  | 3
  | 'APPROVAL_NOT_BY_A_PERSON'
  | 4

export type CatalogueRow_Approval = typeof CatalogueRow_Approval[keyof typeof CatalogueRow_Approval]

export interface CatalogueRow_Declaration__Input {
  'name'?: (string);
  'file'?: (string);
  'line'?: (number);
}

export interface CatalogueRow_Declaration {
  'name': (string);
  'file': (string);
  'line': (number);
}

export const CatalogueRow_Disposition = {
  DISPOSITION_UNSPECIFIED: 'DISPOSITION_UNSPECIFIED',
  DISPOSITION_LIBRARY: 'DISPOSITION_LIBRARY',
  DISPOSITION_NOT_APPLICABLE: 'DISPOSITION_NOT_APPLICABLE',
  DISPOSITION_IMPLEMENTED: 'DISPOSITION_IMPLEMENTED',
  DISPOSITION_ASSUMED: 'DISPOSITION_ASSUMED',
  DISPOSITION_PENDING: 'DISPOSITION_PENDING',
} as const;

export type CatalogueRow_Disposition__Input =
  | 'DISPOSITION_UNSPECIFIED'
  | 0
  | 'DISPOSITION_LIBRARY'
  | 1
  | 'DISPOSITION_NOT_APPLICABLE'
  | 2
  | 'DISPOSITION_IMPLEMENTED'
  | 3
  | 'DISPOSITION_ASSUMED'
  | 4
  | 'DISPOSITION_PENDING'
  | 5

export type CatalogueRow_Disposition = typeof CatalogueRow_Disposition[keyof typeof CatalogueRow_Disposition]

export const CatalogueRow_Kind = {
  KIND_UNSPECIFIED: 'KIND_UNSPECIFIED',
  KIND_THEOREM: 'KIND_THEOREM',
  KIND_DEFINITION: 'KIND_DEFINITION',
  KIND_NOTE: 'KIND_NOTE',
} as const;

export type CatalogueRow_Kind__Input =
  | 'KIND_UNSPECIFIED'
  | 0
  | 'KIND_THEOREM'
  | 1
  | 'KIND_DEFINITION'
  | 2
  | 'KIND_NOTE'
  | 3

export type CatalogueRow_Kind = typeof CatalogueRow_Kind[keyof typeof CatalogueRow_Kind]

export interface CatalogueRow__Input {
  'item'?: (string);
  'kind'?: (CatalogueRow_Kind__Input);
  'title'?: (string);
  'place'?: (string);
  'disposition'?: (CatalogueRow_Disposition__Input);
  'status'?: (Status__Input);
  'declarations'?: (CatalogueRow_Declaration__Input)[];
  'library'?: (string)[];
  'reason'?: (string);
  'approval'?: (CatalogueRow_Approval__Input);
  'blueprint'?: (Blueprint__Input | null);
  'axioms'?: (string)[];
  '_status'?: "status";
  '_reason'?: "reason";
  '_approval'?: "approval";
  '_blueprint'?: "blueprint";
}

export interface CatalogueRow {
  'item': (string);
  'kind': (CatalogueRow_Kind);
  'title': (string);
  'place': (string);
  'disposition': (CatalogueRow_Disposition);
  'status'?: (Status);
  'declarations': (CatalogueRow_Declaration)[];
  'library': (string)[];
  'reason'?: (string);
  'approval'?: (CatalogueRow_Approval);
  'blueprint'?: (Blueprint | null);
  'axioms': (string)[];
}

export interface Chunk__Input {
  'key'?: (string);
  'bytes'?: (Buffer | Uint8Array | string);
}

export interface Chunk {
  'key': (string);
  'bytes': (Buffer);
}

export interface ContestantReport_Cost__Input {
  'usd'?: (number | string);
  'tokens'?: (Tokens__Input | null);
  'usdPerSolved'?: (number | string);
  '_usdPerSolved'?: "usdPerSolved";
}

export interface ContestantReport_Cost {
  'usd': (number);
  'tokens': (Tokens | null);
  'usdPerSolved'?: (number);
}

export interface ContestantReport_DomainScores__Input {
  'key'?: (string);
  'value'?: (Scores__Input | null);
}

export interface ContestantReport_DomainScores {
  'key': (string);
  'value': (Scores | null);
}

export interface ContestantReport_FailureCount__Input {
  'key'?: (FailureClass__Input);
  'value'?: (number);
}

export interface ContestantReport_FailureCount {
  'key': (FailureClass);
  'value': (number);
}

export interface ContestantReport_TwinPairs__Input {
  'proof'?: (Pairs__Input | null);
  'choice'?: (Pairs__Input | null);
  'answer'?: (Pairs__Input | null);
  '_proof'?: "proof";
  '_choice'?: "choice";
  '_answer'?: "answer";
}

export interface ContestantReport_TwinPairs {
  'proof'?: (Pairs | null);
  'choice'?: (Pairs | null);
  'answer'?: (Pairs | null);
}

export interface ContestantReport__Input {
  'name'?: (string);
  'prover'?: (string);
  'protocol'?: (Protocol__Input | null);
  'hints'?: (boolean);
  'scored'?: (number);
  'solved'?: (number);
  'notRun'?: (number);
  'pending'?: (number);
  'passAtK'?: ({[key: string]: number | string});
  'passAtKInterval'?: ({[key: string]: Interval__Input});
  'choice'?: (Rate__Input | null);
  'answer'?: (AnswerRate__Input | null);
  'byDomain'?: (ContestantReport_DomainScores__Input)[];
  'answeredAgainstProved'?: (Pairs__Input | null);
  'chosenAgainstProved'?: (Pairs__Input | null);
  'originalAgainstTwin'?: (ContestantReport_TwinPairs__Input | null);
  'failures'?: (ContestantReport_FailureCount__Input)[];
  'cost'?: (ContestantReport_Cost__Input | null);
  'results'?: (ProblemResult__Input)[];
  '_choice'?: "choice";
  '_answer'?: "answer";
  '_answeredAgainstProved'?: "answeredAgainstProved";
  '_chosenAgainstProved'?: "chosenAgainstProved";
}

export interface ContestantReport {
  'name': (string);
  'prover': (string);
  'protocol': (Protocol | null);
  'hints': (boolean);
  'scored': (number);
  'solved': (number);
  'notRun': (number);
  'pending': (number);
  'passAtK': ({[key: string]: number});
  'passAtKInterval': ({[key: string]: Interval});
  'choice'?: (Rate | null);
  'answer'?: (AnswerRate | null);
  'byDomain': (ContestantReport_DomainScores)[];
  'answeredAgainstProved'?: (Pairs | null);
  'chosenAgainstProved'?: (Pairs | null);
  'originalAgainstTwin': (ContestantReport_TwinPairs | null);
  'failures': (ContestantReport_FailureCount)[];
  'cost': (ContestantReport_Cost | null);
  'results': (ProblemResult)[];
}

export interface ControlReply__Input {
  'run'?: (string);
  'state'?: (string);
  'affected'?: (string)[];
}

export interface ControlReply {
  'run': (string);
  'state': (string);
  'affected': (string)[];
}

export interface ControlRequest__Input {
  'run'?: (string);
  'action'?: (string);
  'names'?: (string)[];
  'reason'?: (string);
  'nanodollars'?: (number | string | Long);
  'failed'?: (boolean);
}

export interface ControlRequest {
  'run': (string);
  'action': (string);
  'names': (string)[];
  'reason': (string);
  'nanodollars': (number);
  'failed': (boolean);
}

export interface ControlRunReply__Input {
  'run'?: (string);
  'state'?: (RunState__Input);
  'affected'?: (string)[];
}

export interface ControlRunReply {
  'run': (string);
  'state': (RunState);
  'affected': (string)[];
}

export interface ControlRunRequest__Input {
  'run'?: (string);
  'action'?: (RunAction__Input | null);
}

export interface ControlRunRequest {
  'run': (string);
  'action': (RunAction | null);
}

export interface CoordinatorMessage_Welcome__Input {
  'natsPort'?: (number);
  'natsUrls'?: (string)[];
  'natsTls'?: (boolean);
}

export interface CoordinatorMessage_Welcome {
  'natsPort': (number);
  'natsUrls': (string)[];
  'natsTls': (boolean);
}

export interface CoordinatorMessage__Input {
  'welcome'?: (CoordinatorMessage_Welcome__Input | null);
  'recall'?: (Lease__Input | null);
  'acknowledged'?: (string);
  'removedKey'?: (string);
  'body'?: "welcome"|"recall"|"acknowledged"|"removedKey";
}

export interface CoordinatorMessage {
  'welcome'?: (CoordinatorMessage_Welcome | null);
  'recall'?: (Lease | null);
  'acknowledged'?: (string);
  'removedKey'?: (string);
}

export interface CostReport_Share__Input {
  'name'?: (string);
  'usd'?: (number | string);
  'calls'?: (number);
  'tokens'?: (Tokens__Input | null);
}

export interface CostReport_Share {
  'name': (string);
  'usd': (number);
  'calls': (number);
  'tokens': (Tokens | null);
}

export interface CostReport__Input {
  'usd'?: (number | string);
  'unconfirmedUsd'?: (number | string);
  'tokens'?: (Tokens__Input | null);
  'budgetUsd'?: (number | string);
  'savedByCachingUsd'?: (number | string);
  'forecastUsd'?: (number | string);
  'byModel'?: (CostReport_Share__Input)[];
  'byRole'?: (CostReport_Share__Input)[];
  'byWorker'?: (CostReport_Share__Input)[];
  'overbilled'?: (string)[];
  '_budgetUsd'?: "budgetUsd";
  '_forecastUsd'?: "forecastUsd";
}

export interface CostReport {
  'usd': (number);
  'unconfirmedUsd': (number);
  'tokens': (Tokens | null);
  'budgetUsd'?: (number);
  'savedByCachingUsd': (number);
  'forecastUsd'?: (number);
  'byModel': (CostReport_Share)[];
  'byRole': (CostReport_Share)[];
  'byWorker': (CostReport_Share)[];
  'overbilled': (string)[];
}

export interface Document__Input {
  'json'?: (string);
}

export interface Document {
  'json': (string);
}

export const DraftReport_Check = {
  CHECK_UNSPECIFIED: 'CHECK_UNSPECIFIED',
  CHECK_BACK_TRANSLATION: 'CHECK_BACK_TRANSLATION',
  CHECK_COMPARISON: 'CHECK_COMPARISON',
} as const;

export type DraftReport_Check__Input =
  | 'CHECK_UNSPECIFIED'
  | 0
  | 'CHECK_BACK_TRANSLATION'
  | 1
  | 'CHECK_COMPARISON'
  | 2

export type DraftReport_Check = typeof DraftReport_Check[keyof typeof DraftReport_Check]

export interface DraftReport_Review__Input {
  'check'?: (DraftReport_Check__Input);
  'model'?: (string);
  'faithful'?: (boolean);
  'reason'?: (string);
}

export interface DraftReport_Review {
  'check': (DraftReport_Check);
  'model': (string);
  'faithful': (boolean);
  'reason': (string);
}

export const DraftReport_State = {
  STATE_UNSPECIFIED: 'STATE_UNSPECIFIED',
  STATE_PENDING: 'STATE_PENDING',
  STATE_AWAITING: 'STATE_AWAITING',
  STATE_APPROVED: 'STATE_APPROVED',
  STATE_DEFERRED: 'STATE_DEFERRED',
  STATE_FAILED: 'STATE_FAILED',
} as const;

export type DraftReport_State__Input =
  | 'STATE_UNSPECIFIED'
  | 0
  | 'STATE_PENDING'
  | 1
  | 'STATE_AWAITING'
  | 2
  | 'STATE_APPROVED'
  | 3
  | 'STATE_DEFERRED'
  | 4
  | 'STATE_FAILED'
  | 5

export type DraftReport_State = typeof DraftReport_State[keyof typeof DraftReport_State]

export interface DraftReport__Input {
  'name'?: (string);
  'informal'?: (string);
  'header'?: (string);
  'statement'?: (string);
  'reviews'?: (DraftReport_Review__Input)[];
  'reason'?: (string);
  'state'?: (DraftReport_State__Input);
  '_header'?: "header";
  '_statement'?: "statement";
  '_reason'?: "reason";
}

export interface DraftReport {
  'name': (string);
  'informal': (string);
  'header'?: (string);
  'statement'?: (string);
  'reviews': (DraftReport_Review)[];
  'reason'?: (string);
  'state': (DraftReport_State);
}

export interface DrainRequest__Input {
  'worker'?: (string);
  'draining'?: (boolean);
}

export interface DrainRequest {
  'worker': (string);
  'draining': (boolean);
}

export interface Empty__Input {
}

export interface Empty {
}

export interface EvalReport_Comparison__Input {
  'first'?: (string);
  'second'?: (string);
  'both'?: (number);
  'onlyFirst'?: (number);
  'onlySecond'?: (number);
  'neither'?: (number);
  'p'?: (number | string);
}

export interface EvalReport_Comparison {
  'first': (string);
  'second': (string);
  'both': (number);
  'onlyFirst': (number);
  'onlySecond': (number);
  'neither': (number);
  'p': (number);
}

export interface EvalReport_DraftList__Input {
  'drafts'?: (DraftReport__Input)[];
}

export interface EvalReport_DraftList {
  'drafts': (DraftReport)[];
}

export interface EvalReport__Input {
  'file'?: (string);
  'problems'?: (number);
  'provers'?: (ContestantReport__Input)[];
  'comparisons'?: (EvalReport_Comparison__Input)[];
  'drafts'?: (EvalReport_DraftList__Input | null);
  '_drafts'?: "drafts";
}

export interface EvalReport {
  'file': (string);
  'problems': (number);
  'provers': (ContestantReport)[];
  'comparisons': (EvalReport_Comparison)[];
  'drafts'?: (EvalReport_DraftList | null);
}

export const EvalSpec_Hints = {
  HINTS_UNSPECIFIED: 'HINTS_UNSPECIFIED',
  HINTS_WITHOUT: 'HINTS_WITHOUT',
  HINTS_WITH: 'HINTS_WITH',
  HINTS_BOTH: 'HINTS_BOTH',
} as const;

export type EvalSpec_Hints__Input =
  | 'HINTS_UNSPECIFIED'
  | 0
  | 'HINTS_WITHOUT'
  | 1
  | 'HINTS_WITH'
  | 2
  | 'HINTS_BOTH'
  | 3

export type EvalSpec_Hints = typeof EvalSpec_Hints[keyof typeof EvalSpec_Hints]

export interface EvalSpec_Reviewers__Input {
  'first'?: (ProverChoice__Input | null);
  'second'?: (ProverChoice__Input | null);
}

export interface EvalSpec_Reviewers {
  'first': (ProverChoice | null);
  'second': (ProverChoice | null);
}

export const EvalSpec_Task = {
  TASK_UNSPECIFIED: 'TASK_UNSPECIFIED',
  TASK_PROOF: 'TASK_PROOF',
  TASK_CHOICE: 'TASK_CHOICE',
  TASK_ANSWER: 'TASK_ANSWER',
} as const;

export type EvalSpec_Task__Input =
  | 'TASK_UNSPECIFIED'
  | 0
  | 'TASK_PROOF'
  | 1
  | 'TASK_CHOICE'
  | 2
  | 'TASK_ANSWER'
  | 3

export type EvalSpec_Task = typeof EvalSpec_Task[keyof typeof EvalSpec_Task]

export interface EvalSpec__Input {
  'project'?: (string);
  'file'?: (string);
  'set'?: (string);
  'tasks'?: (EvalSpec_Task__Input)[];
  'protocols'?: (Protocol__Input)[];
  'hints'?: (EvalSpec_Hints__Input);
  'temperature'?: (number | string);
  'grader'?: (ProverChoice__Input | null);
  'reviewers'?: (EvalSpec_Reviewers__Input | null);
  '_temperature'?: "temperature";
  '_grader'?: "grader";
  '_reviewers'?: "reviewers";
}

export interface EvalSpec {
  'project': (string);
  'file': (string);
  'set': (string);
  'tasks': (EvalSpec_Task)[];
  'protocols': (Protocol)[];
  'hints': (EvalSpec_Hints);
  'temperature'?: (number);
  'grader'?: (ProverChoice | null);
  'reviewers'?: (EvalSpec_Reviewers | null);
}

export const FailureClass = {
  FAILURE_CLASS_UNSPECIFIED: 'FAILURE_CLASS_UNSPECIFIED',
  FAILURE_CLASS_INCOMPLETE: 'FAILURE_CLASS_INCOMPLETE',
  FAILURE_CLASS_UNSUITABLE_TACTIC: 'FAILURE_CLASS_UNSUITABLE_TACTIC',
  FAILURE_CLASS_INVENTED_NAME: 'FAILURE_CLASS_INVENTED_NAME',
  FAILURE_CLASS_REPETITION: 'FAILURE_CLASS_REPETITION',
  FAILURE_CLASS_SYNTAX: 'FAILURE_CLASS_SYNTAX',
  FAILURE_CLASS_TYPE_ERROR: 'FAILURE_CLASS_TYPE_ERROR',
  FAILURE_CLASS_FORBIDDEN: 'FAILURE_CLASS_FORBIDDEN',
  FAILURE_CLASS_LIMIT: 'FAILURE_CLASS_LIMIT',
  FAILURE_CLASS_NO_PROOF: 'FAILURE_CLASS_NO_PROOF',
} as const;

export type FailureClass__Input =
  | 'FAILURE_CLASS_UNSPECIFIED'
  | 0
  | 'FAILURE_CLASS_INCOMPLETE'
  | 1
  | 'FAILURE_CLASS_UNSUITABLE_TACTIC'
  | 2
  | 'FAILURE_CLASS_INVENTED_NAME'
  | 3
  | 'FAILURE_CLASS_REPETITION'
  | 4
  | 'FAILURE_CLASS_SYNTAX'
  | 5
  | 'FAILURE_CLASS_TYPE_ERROR'
  | 6
  | 'FAILURE_CLASS_FORBIDDEN'
  | 7
  | 'FAILURE_CLASS_LIMIT'
  | 8
  | 'FAILURE_CLASS_NO_PROOF'
  | 9

export type FailureClass = typeof FailureClass[keyof typeof FailureClass]

export interface FleetDefinition {
  Attach: MethodDefinition<Empty__Input, Empty__Input, Empty, Empty>
  Backup: MethodDefinition<Empty__Input, BackupPart__Input, Empty, BackupPart>
  Control: MethodDefinition<ControlRequest__Input, ControlReply__Input, ControlRequest, ControlReply>
  ControlRun: MethodDefinition<ControlRunRequest__Input, ControlRunReply__Input, ControlRunRequest, ControlRunReply>
  Drain: MethodDefinition<DrainRequest__Input, Empty__Input, DrainRequest, Empty>
  FileIssue: MethodDefinition<NewIssue__Input, Issue__Input, NewIssue, Issue>
  GetBlob: MethodDefinition<BlobName__Input, Chunk__Input, BlobName, Chunk>
  GetReport: MethodDefinition<RunName__Input, RunReport__Input, RunName, RunReport>
  GetRunArtifacts: MethodDefinition<RunName__Input, RunArtifacts__Input, RunName, RunArtifacts>
  Holdings: MethodDefinition<RunName__Input, Document__Input, RunName, Document>
  Join: MethodDefinition<WorkerMessage__Input, CoordinatorMessage__Input, WorkerMessage, CoordinatorMessage>
  ListIssues: MethodDefinition<RunName__Input, IssueList__Input, RunName, IssueList>
  ListLemmas: MethodDefinition<LemmaQuery__Input, LemmaList__Input, LemmaQuery, LemmaList>
  ListNotices: MethodDefinition<Empty__Input, NoticeList__Input, Empty, NoticeList>
  ListOwners: MethodDefinition<Empty__Input, OwnerList__Input, Empty, OwnerList>
  ListRuns: MethodDefinition<Empty__Input, RunList__Input, Empty, RunList>
  ListShards: MethodDefinition<RunName__Input, ShardList__Input, RunName, ShardList>
  ListWorkers: MethodDefinition<Empty__Input, WorkerList__Input, Empty, WorkerList>
  PublishLemma: MethodDefinition<NewLemma__Input, Lemma__Input, NewLemma, Lemma>
  PutBlob: MethodDefinition<Chunk__Input, BlobName__Input, Chunk, BlobName>
  Report: MethodDefinition<RunName__Input, Document__Input, RunName, Document>
  Reserve: MethodDefinition<Reservation__Input, Admission__Input, Reservation, Admission>
  Restore: MethodDefinition<RestorePart__Input, Restored__Input, RestorePart, Restored>
  StreamReport: MethodDefinition<RunName__Input, ReportPart__Input, RunName, ReportPart>
  Submit: MethodDefinition<Document__Input, RunName__Input, Document, RunName>
  SubmitRun: MethodDefinition<Submission__Input, RunName__Input, Submission, RunName>
  Watch: MethodDefinition<WatchRequest__Input, Progress__Input, WatchRequest, Progress>
}

export interface FormalizeReport_Definition__Input {
  'name'?: (string);
  'file'?: (string);
  'line'?: (number);
  'text'?: (string);
}

export interface FormalizeReport_Definition {
  'name': (string);
  'file': (string);
  'line': (number);
  'text': (string);
}

export interface FormalizeReport_Excerpt__Input {
  'place'?: (string);
  'text'?: (string);
}

export interface FormalizeReport_Excerpt {
  'place': (string);
  'text': (string);
}

export interface FormalizeReport_Exhibit__Input {
  'item'?: (string);
  'place'?: (string);
  'source'?: (string);
  'statements'?: (string)[];
  'reaches'?: (string)[];
  'conventions'?: (FormalizeReport_Excerpt__Input)[];
  'notions'?: (string)[];
  'retelling'?: (string);
  '_retelling'?: "retelling";
}

export interface FormalizeReport_Exhibit {
  'item': (string);
  'place': (string);
  'source': (string);
  'statements': (string)[];
  'reaches': (string)[];
  'conventions': (FormalizeReport_Excerpt)[];
  'notions': (string)[];
  'retelling'?: (string);
}

export interface FormalizeReport_Notion_LibraryName__Input {
  'name'?: (string);
  'type'?: (string);
}

export interface FormalizeReport_Notion_LibraryName {
  'name': (string);
  'type': (string);
}

export interface FormalizeReport_Macro__Input {
  'name'?: (string);
  'parameters'?: (number);
  'optional'?: (string);
  'body'?: (string);
  '_optional'?: "optional";
}

export interface FormalizeReport_Macro {
  'name': (string);
  'parameters': (number);
  'optional'?: (string);
  'body': (string);
}

export interface FormalizeReport_Notion__Input {
  'item'?: (string);
  'place'?: (string);
  'text'?: (string);
  'ours'?: (string)[];
  'library'?: (FormalizeReport_Notion_LibraryName__Input)[];
}

export interface FormalizeReport_Notion {
  'item': (string);
  'place': (string);
  'text': (string);
  'ours': (string)[];
  'library': (FormalizeReport_Notion_LibraryName)[];
}

export interface FormalizeReport_OpenIssue__Input {
  'number'?: (number);
  'title'?: (string);
}

export interface FormalizeReport_OpenIssue {
  'number': (number);
  'title': (string);
}

export interface FormalizeReport_StuckWork__Input {
  'work'?: (string);
  'about'?: (string);
  'reason'?: (string);
}

export interface FormalizeReport_StuckWork {
  'work': (string);
  'about': (string);
  'reason': (string);
}

export interface FormalizeReport_Support__Input {
  'name'?: (string);
  'file'?: (string);
  'line'?: (number);
  'item'?: (string);
  'status'?: (Status__Input);
}

export interface FormalizeReport_Support {
  'name': (string);
  'file': (string);
  'line': (number);
  'item': (string);
  'status': (Status);
}

export interface FormalizeReport__Input {
  'format'?: (string);
  'sketchOnly'?: (boolean);
  'catalogue'?: (CatalogueRow__Input)[];
  'support'?: (FormalizeReport_Support__Input)[];
  'awaiting'?: (FormalizeReport_Exhibit__Input)[];
  'definitions'?: (FormalizeReport_Definition__Input)[];
  'stuck'?: (FormalizeReport_StuckWork__Input)[];
  'openIssues'?: (FormalizeReport_OpenIssue__Input)[];
  'notions'?: (FormalizeReport_Notion__Input)[];
  'macros'?: (FormalizeReport_Macro__Input)[];
  'design'?: (string);
  '_design'?: "design";
}

export interface FormalizeReport {
  'format': (string);
  'sketchOnly': (boolean);
  'catalogue': (CatalogueRow)[];
  'support': (FormalizeReport_Support)[];
  'awaiting': (FormalizeReport_Exhibit)[];
  'definitions': (FormalizeReport_Definition)[];
  'stuck': (FormalizeReport_StuckWork)[];
  'openIssues': (FormalizeReport_OpenIssue)[];
  'notions': (FormalizeReport_Notion)[];
  'macros': (FormalizeReport_Macro)[];
  'design'?: (string);
}

export const FormalizeSpec_Review = {
  REVIEW_UNSPECIFIED: 'REVIEW_UNSPECIFIED',
  REVIEW_CHANGES: 'REVIEW_CHANGES',
  REVIEW_ALL: 'REVIEW_ALL',
} as const;

export type FormalizeSpec_Review__Input =
  | 'REVIEW_UNSPECIFIED'
  | 0
  | 'REVIEW_CHANGES'
  | 1
  | 'REVIEW_ALL'
  | 2

export type FormalizeSpec_Review = typeof FormalizeSpec_Review[keyof typeof FormalizeSpec_Review]

export const FormalizeSpec_Role = {
  ROLE_UNSPECIFIED: 'ROLE_UNSPECIFIED',
  ROLE_SKETCHER: 'ROLE_SKETCHER',
  ROLE_MAINTAINER: 'ROLE_MAINTAINER',
  ROLE_POLISHER: 'ROLE_POLISHER',
  ROLE_MATHEMATICAL_REVIEWER: 'ROLE_MATHEMATICAL_REVIEWER',
  ROLE_ENGINEERING_REVIEWER: 'ROLE_ENGINEERING_REVIEWER',
  ROLE_TRIAGE: 'ROLE_TRIAGE',
  ROLE_SCAN: 'ROLE_SCAN',
  ROLE_PROGRESS: 'ROLE_PROGRESS',
} as const;

export type FormalizeSpec_Role__Input =
  | 'ROLE_UNSPECIFIED'
  | 0
  | 'ROLE_SKETCHER'
  | 1
  | 'ROLE_MAINTAINER'
  | 2
  | 'ROLE_POLISHER'
  | 3
  | 'ROLE_MATHEMATICAL_REVIEWER'
  | 4
  | 'ROLE_ENGINEERING_REVIEWER'
  | 5
  | 'ROLE_TRIAGE'
  | 6
  | 'ROLE_SCAN'
  | 7
  | 'ROLE_PROGRESS'
  | 8

export type FormalizeSpec_Role = typeof FormalizeSpec_Role[keyof typeof FormalizeSpec_Role]

export interface FormalizeSpec_RoleModel__Input {
  'key'?: (FormalizeSpec_Role__Input);
  'value'?: (ProverChoice__Input | null);
}

export interface FormalizeSpec_RoleModel {
  'key': (FormalizeSpec_Role);
  'value': (ProverChoice | null);
}

export const FormalizeSpec_Stage = {
  STAGE_UNSPECIFIED: 'STAGE_UNSPECIFIED',
  STAGE_SKETCH: 'STAGE_SKETCH',
} as const;

export type FormalizeSpec_Stage__Input =
  | 'STAGE_UNSPECIFIED'
  | 0
  | 'STAGE_SKETCH'
  | 1

export type FormalizeSpec_Stage = typeof FormalizeSpec_Stage[keyof typeof FormalizeSpec_Stage]

export interface FormalizeSpec__Input {
  'project'?: (string);
  'book'?: (string);
  'models'?: (FormalizeSpec_RoleModel__Input)[];
  'imports'?: (string)[];
  'yes'?: (boolean);
  'stopAfter'?: (FormalizeSpec_Stage__Input);
  'review'?: (FormalizeSpec_Review__Input);
  'revisions'?: (number);
  'polish'?: (boolean);
  'designer'?: (ProverChoice__Input | null);
  'reteller'?: (ProverChoice__Input | null);
  '_stopAfter'?: "stopAfter";
  '_designer'?: "designer";
  '_reteller'?: "reteller";
}

export interface FormalizeSpec {
  'project': (string);
  'book': (string);
  'models': (FormalizeSpec_RoleModel)[];
  'imports': (string)[];
  'yes': (boolean);
  'stopAfter'?: (FormalizeSpec_Stage);
  'review': (FormalizeSpec_Review);
  'revisions': (number);
  'polish': (boolean);
  'designer'?: (ProverChoice | null);
  'reteller'?: (ProverChoice | null);
}

export const GradedAnswer_Grader = {
  GRADER_UNSPECIFIED: 'GRADER_UNSPECIFIED',
  GRADER_RULE: 'GRADER_RULE',
  GRADER_MODEL: 'GRADER_MODEL',
} as const;

export type GradedAnswer_Grader__Input =
  | 'GRADER_UNSPECIFIED'
  | 0
  | 'GRADER_RULE'
  | 1
  | 'GRADER_MODEL'
  | 2

export type GradedAnswer_Grader = typeof GradedAnswer_Grader[keyof typeof GradedAnswer_Grader]

export interface GradedAnswer__Input {
  'given'?: (string);
  'expected'?: (string);
  'right'?: (boolean);
  'by'?: (GradedAnswer_Grader__Input);
}

export interface GradedAnswer {
  'given': (string);
  'expected': (string);
  'right': (boolean);
  'by': (GradedAnswer_Grader);
}

export interface HoleReport__Input {
  'line'?: (number);
  'column'?: (number);
  'goal'?: (string);
  'filled'?: (boolean);
  'note'?: (string);
  '_note'?: "note";
}

export interface HoleReport {
  'line': (number);
  'column': (number);
  'goal': (string);
  'filled': (boolean);
  'note'?: (string);
}

export interface InHand__Input {
  'name'?: (string);
  'prover'?: (string);
  'worker'?: (string);
  'seconds'?: (number | string);
  '_prover'?: "prover";
}

export interface InHand {
  'name': (string);
  'prover'?: (string);
  'worker': (string);
  'seconds': (number);
}

export interface Interval__Input {
  'low'?: (number | string);
  'high'?: (number | string);
}

export interface Interval {
  'low': (number);
  'high': (number);
}

export interface Issue__Input {
  'number'?: (number);
  'title'?: (string);
  'body'?: (string);
  'author'?: (string);
  'about'?: (string)[];
  'state'?: (string);
  'resolution'?: (string);
  '_resolution'?: "resolution";
}

export interface Issue {
  'number': (number);
  'title': (string);
  'body': (string);
  'author': (string);
  'about': (string)[];
  'state': (string);
  'resolution'?: (string);
}

export interface IssueList__Input {
  'issues'?: (Issue__Input)[];
}

export interface IssueList {
  'issues': (Issue)[];
}

export interface LatestResult__Input {
  'at'?: (number | string);
  'name'?: (string);
  'outcome'?: (string);
  'prover'?: (string);
  'seconds'?: (number | string);
  '_prover'?: "prover";
  '_seconds'?: "seconds";
}

export interface LatestResult {
  'at': (number);
  'name': (string);
  'outcome': (string);
  'prover'?: (string);
  'seconds'?: (number);
}

export interface Lease__Input {
  'run'?: (string);
  'job'?: (string);
  'attempt'?: (number);
}

export interface Lease {
  'run': (string);
  'job': (string);
  'attempt': (number);
}

export interface Lemma__Input {
  'name'?: (string);
  'statement'?: (string);
  'text'?: (string);
  'module'?: (string);
}

export interface Lemma {
  'name': (string);
  'statement': (string);
  'text': (string);
  'module': (string);
}

export interface LemmaList__Input {
  'lemmas'?: (Lemma__Input)[];
}

export interface LemmaList {
  'lemmas': (Lemma)[];
}

export interface LemmaQuery__Input {
  'run'?: (string);
  'skip'?: (number);
}

export interface LemmaQuery {
  'run': (string);
  'skip': (number);
}

export interface Limits__Input {
  'turns'?: (number);
  'seconds'?: (number | string);
  'checkSeconds'?: (number | string);
  'effort'?: (number | string);
}

export interface Limits {
  'turns': (number);
  'seconds': (number);
  'checkSeconds': (number);
  'effort': (number);
}

export interface NewIssue__Input {
  'run'?: (string);
  'title'?: (string);
  'body'?: (string);
  'author'?: (string);
  'about'?: (string)[];
}

export interface NewIssue {
  'run': (string);
  'title': (string);
  'body': (string);
  'author': (string);
  'about': (string)[];
}

export interface NewLemma__Input {
  'run'?: (string);
  'lemma'?: (Lemma__Input | null);
}

export interface NewLemma {
  'run': (string);
  'lemma': (Lemma | null);
}

export interface NoticeList__Input {
  'notices'?: (string)[];
}

export interface NoticeList {
  'notices': (string)[];
}

export interface Origin_Dependency__Input {
  'name'?: (string);
  'archive'?: (string);
}

export interface Origin_Dependency {
  'name': (string);
  'archive': (string);
}

export interface Origin__Input {
  'assistant'?: (string);
  'toolchain'?: (string);
  'commit'?: (string);
  'bundle'?: (string);
  'dependencies'?: (Origin_Dependency__Input)[];
  'head'?: (string);
  'untracked'?: (string)[];
  '_head'?: "head";
}

export interface Origin {
  'assistant': (string);
  'toolchain': (string);
  'commit': (string);
  'bundle': (string);
  'dependencies': (Origin_Dependency)[];
  'head'?: (string);
  'untracked': (string)[];
}

export interface Owner__Input {
  'name'?: (string);
  'limitUsd'?: (number | string);
  'usd'?: (number | string);
  'reservedUsd'?: (number | string);
  'leftUsd'?: (number | string);
  '_limitUsd'?: "limitUsd";
}

export interface Owner {
  'name': (string);
  'limitUsd'?: (number);
  'usd': (number);
  'reservedUsd': (number);
  'leftUsd': (number);
}

export interface OwnerList__Input {
  'owners'?: (Owner__Input)[];
}

export interface OwnerList {
  'owners': (Owner)[];
}

export interface Pairs__Input {
  'both'?: (number);
  'onlyFirst'?: (number);
  'onlySecond'?: (number);
  'neither'?: (number);
  'p'?: (number | string);
}

export interface Pairs {
  'both': (number);
  'onlyFirst': (number);
  'onlySecond': (number);
  'neither': (number);
  'p': (number);
}

export interface Price_Tier__Input {
  'input'?: (number | string);
  'output'?: (number | string);
  'cacheRead'?: (number | string);
  'cacheWrite'?: (number | string);
  'cacheWriteHour'?: (number | string);
  'above'?: (number | string | Long);
  '_cacheWriteHour'?: "cacheWriteHour";
}

export interface Price_Tier {
  'input': (number);
  'output': (number);
  'cacheRead': (number);
  'cacheWrite': (number);
  'cacheWriteHour'?: (number);
  'above': (number);
}

export interface Price__Input {
  'input'?: (number | string);
  'output'?: (number | string);
  'cacheRead'?: (number | string);
  'cacheWrite'?: (number | string);
  'cacheWriteHour'?: (number | string);
  'tiers'?: (Price_Tier__Input)[];
  '_cacheWriteHour'?: "cacheWriteHour";
}

export interface Price {
  'input': (number);
  'output': (number);
  'cacheRead': (number);
  'cacheWrite': (number);
  'cacheWriteHour'?: (number);
  'tiers': (Price_Tier)[];
}

export interface ProblemResult__Input {
  'name'?: (string);
  'line'?: (number);
  'domain'?: (string);
  'status'?: (WordingResult_Status__Input);
  'attempts'?: (number);
  'successes'?: (number);
  'proof'?: (string);
  'failures'?: (FailureClass__Input)[];
  'reason'?: (string);
  'choice'?: (GradedAnswer__Input | null);
  'answer'?: (GradedAnswer__Input | null);
  'twin'?: (WordingResult__Input | null);
  '_status'?: "status";
  '_proof'?: "proof";
  '_reason'?: "reason";
  '_choice'?: "choice";
  '_answer'?: "answer";
  '_twin'?: "twin";
}

export interface ProblemResult {
  'name': (string);
  'line': (number);
  'domain': (string);
  'status'?: (WordingResult_Status);
  'attempts': (number);
  'successes': (number);
  'proof'?: (string);
  'failures': (FailureClass)[];
  'reason'?: (string);
  'choice'?: (GradedAnswer | null);
  'answer'?: (GradedAnswer | null);
  'twin'?: (WordingResult | null);
}

export interface Progress__Input {
  'run'?: (string);
  'command'?: (string);
  'project'?: (string);
  'state'?: (string);
  'reason'?: (string);
  'inputFault'?: (boolean);
  'createdAt'?: (number | string);
  'activity'?: (string)[];
  'total'?: (number);
  'tried'?: (number);
  'found'?: (number);
  'landed'?: (number);
  'usd'?: (number | string);
  'budgetUsd'?: (number | string);
  'inHand'?: (InHand__Input)[];
  'inHandCount'?: (number);
  'latest'?: (LatestResult__Input)[];
  'owner'?: (string);
  'priority'?: (number);
  '_reason'?: "reason";
  '_budgetUsd'?: "budgetUsd";
  '_owner'?: "owner";
}

export interface Progress {
  'run': (string);
  'command': (string);
  'project': (string);
  'state': (string);
  'reason'?: (string);
  'inputFault': (boolean);
  'createdAt': (number);
  'activity': (string)[];
  'total': (number);
  'tried': (number);
  'found': (number);
  'landed': (number);
  'usd': (number);
  'budgetUsd'?: (number);
  'inHand': (InHand)[];
  'inHandCount': (number);
  'latest': (LatestResult)[];
  'owner'?: (string);
  'priority': (number);
}

export const Protocol_Kind = {
  KIND_UNSPECIFIED: 'KIND_UNSPECIFIED',
  KIND_WHOLE: 'KIND_WHOLE',
  KIND_SEARCH: 'KIND_SEARCH',
} as const;

export type Protocol_Kind__Input =
  | 'KIND_UNSPECIFIED'
  | 0
  | 'KIND_WHOLE'
  | 1
  | 'KIND_SEARCH'
  | 2

export type Protocol_Kind = typeof Protocol_Kind[keyof typeof Protocol_Kind]

export interface Protocol__Input {
  'kind'?: (Protocol_Kind__Input);
  'attempts'?: (number);
  'turns'?: (number);
}

export interface Protocol {
  'kind': (Protocol_Kind);
  'attempts': (number);
  'turns': (number);
}

export interface ProveSpec__Input {
  'project'?: (string);
  'scope'?: (Scope__Input | null);
}

export interface ProveSpec {
  'project': (string);
  'scope': (Scope | null);
}

export const ProverChoice_Kind = {
  KIND_UNSPECIFIED: 'KIND_UNSPECIFIED',
  KIND_TACTICS: 'KIND_TACTICS',
  KIND_COMMAND: 'KIND_COMMAND',
  KIND_ANTHROPIC: 'KIND_ANTHROPIC',
  KIND_OPENAI: 'KIND_OPENAI',
} as const;

export type ProverChoice_Kind__Input =
  | 'KIND_UNSPECIFIED'
  | 0
  | 'KIND_TACTICS'
  | 1
  | 'KIND_COMMAND'
  | 2
  | 'KIND_ANTHROPIC'
  | 3
  | 'KIND_OPENAI'
  | 4

export type ProverChoice_Kind = typeof ProverChoice_Kind[keyof typeof ProverChoice_Kind]

export interface ProverChoice__Input {
  'kind'?: (ProverChoice_Kind__Input);
  'model'?: (string);
  'variant'?: (string);
  'reasoning'?: (string);
  '_model'?: "model";
  '_variant'?: "variant";
  '_reasoning'?: "reasoning";
}

export interface ProverChoice {
  'kind': (ProverChoice_Kind);
  'model'?: (string);
  'variant'?: (string);
  'reasoning'?: (string);
}

export interface Rate__Input {
  'right'?: (number);
  'of'?: (number);
  'rate'?: (number | string);
  'interval'?: (Interval__Input | null);
}

export interface Rate {
  'right': (number);
  'of': (number);
  'rate': (number);
  'interval': (Interval | null);
}

export interface ReportPart__Input {
  'bytes'?: (Buffer | Uint8Array | string);
}

export interface ReportPart {
  'bytes': (Buffer);
}

export interface Reservation_Terms__Input {
  'hourCache'?: (boolean);
  'batch'?: (boolean);
  '_hourCache'?: "hourCache";
  '_batch'?: "batch";
}

export interface Reservation_Terms {
  'hourCache'?: (boolean);
  'batch'?: (boolean);
}

export interface Reservation__Input {
  'run'?: (string);
  'job'?: (string);
  'attempt'?: (number);
  'call'?: (string);
  'worker'?: (string);
  'theorem'?: (string);
  'account'?: (string);
  'role'?: (string);
  'model'?: (string);
  'nanodollars'?: (number | string | Long);
  'terms'?: (Reservation_Terms__Input | null);
  '_terms'?: "terms";
}

export interface Reservation {
  'run': (string);
  'job': (string);
  'attempt': (number);
  'call': (string);
  'worker': (string);
  'theorem': (string);
  'account': (string);
  'role': (string);
  'model': (string);
  'nanodollars': (number);
  'terms'?: (Reservation_Terms | null);
}

export interface RestorePart__Input {
  'bytes'?: (Buffer | Uint8Array | string);
  'replace'?: (boolean);
}

export interface RestorePart {
  'bytes': (Buffer);
  'replace': (boolean);
}

export interface Restored__Input {
  'takenAt'?: (string);
  'runs'?: (string)[];
  'notice'?: (string);
}

export interface Restored {
  'takenAt': (string);
  'runs': (string)[];
  'notice': (string);
}

export interface RunAction_Approve__Input {
  'names'?: (string)[];
}

export interface RunAction_Approve {
  'names': (string)[];
}

export interface RunAction_CloseIssue__Input {
  'number'?: (number);
  'resolution'?: (string);
}

export interface RunAction_CloseIssue {
  'number': (number);
  'resolution': (string);
}

export interface RunAction_Reject__Input {
  'names'?: (string)[];
  'reason'?: (string);
}

export interface RunAction_Reject {
  'names': (string)[];
  'reason': (string);
}

export interface RunAction_Requeue__Input {
  'shards'?: (string)[];
  'failed'?: (boolean);
}

export interface RunAction_Requeue {
  'shards': (string)[];
  'failed': (boolean);
}

export interface RunAction_SetBudget__Input {
  'nanodollars'?: (number | string | Long);
}

export interface RunAction_SetBudget {
  'nanodollars': (number);
}

export interface RunAction_SetPriority__Input {
  'priority'?: (number);
}

export interface RunAction_SetPriority {
  'priority': (number);
}

export interface RunAction__Input {
  'pause'?: (Empty__Input | null);
  'resume'?: (Empty__Input | null);
  'cancel'?: (Empty__Input | null);
  'remove'?: (Empty__Input | null);
  'setBudget'?: (RunAction_SetBudget__Input | null);
  'requeue'?: (RunAction_Requeue__Input | null);
  'approve'?: (RunAction_Approve__Input | null);
  'reject'?: (RunAction_Reject__Input | null);
  'closeIssue'?: (RunAction_CloseIssue__Input | null);
  'setPriority'?: (RunAction_SetPriority__Input | null);
  'kind'?: "pause"|"resume"|"cancel"|"remove"|"setBudget"|"requeue"|"approve"|"reject"|"closeIssue"|"setPriority";
}

export interface RunAction {
  'pause'?: (Empty | null);
  'resume'?: (Empty | null);
  'cancel'?: (Empty | null);
  'remove'?: (Empty | null);
  'setBudget'?: (RunAction_SetBudget | null);
  'requeue'?: (RunAction_Requeue | null);
  'approve'?: (RunAction_Approve | null);
  'reject'?: (RunAction_Reject | null);
  'closeIssue'?: (RunAction_CloseIssue | null);
  'setPriority'?: (RunAction_SetPriority | null);
}

export interface RunArtifacts_Conversation__Input {
  'member'?: (string);
  'prover'?: (string);
  'transcript'?: (string);
}

export interface RunArtifacts_Conversation {
  'member': (string);
  'prover': (string);
  'transcript': (string);
}

export interface RunArtifacts_Snapshot__Input {
  'commit'?: (string);
  'manifest'?: (string);
}

export interface RunArtifacts_Snapshot {
  'commit': (string);
  'manifest': (string);
}

export interface RunArtifacts__Input {
  'run'?: (string);
  'key'?: (string);
  'spec'?: (RunSpec__Input | null);
  'origin'?: (Origin__Input | null);
  'settings'?: (Settings__Input | null);
  'trunk'?: (RunArtifacts_Snapshot__Input | null);
  'conversations'?: (RunArtifacts_Conversation__Input)[];
  '_trunk'?: "trunk";
}

export interface RunArtifacts {
  'run': (string);
  'key': (string);
  'spec': (RunSpec | null);
  'origin': (Origin | null);
  'settings': (Settings | null);
  'trunk'?: (RunArtifacts_Snapshot | null);
  'conversations': (RunArtifacts_Conversation)[];
}

export interface RunList__Input {
  'runs'?: (Progress__Input)[];
  'caller'?: (string);
  '_caller'?: "caller";
}

export interface RunList {
  'runs': (Progress)[];
  'caller'?: (string);
}

export interface RunName__Input {
  'run'?: (string);
}

export interface RunName {
  'run': (string);
}

export const RunReport_Awaited = {
  AWAITED_UNSPECIFIED: 'AWAITED_UNSPECIFIED',
  AWAITED_BUDGET: 'AWAITED_BUDGET',
  AWAITED_APPROVAL: 'AWAITED_APPROVAL',
  AWAITED_LIMIT: 'AWAITED_LIMIT',
} as const;

export type RunReport_Awaited__Input =
  | 'AWAITED_UNSPECIFIED'
  | 0
  | 'AWAITED_BUDGET'
  | 1
  | 'AWAITED_APPROVAL'
  | 2
  | 'AWAITED_LIMIT'
  | 3

export type RunReport_Awaited = typeof RunReport_Awaited[keyof typeof RunReport_Awaited]

export interface RunReport_Counts__Input {
  'proved'?: (number);
  'conditional'?: (number);
  'open'?: (number);
  'refuted'?: (number);
  'assumed'?: (number);
}

export interface RunReport_Counts {
  'proved': (number);
  'conditional': (number);
  'open': (number);
  'refuted': (number);
  'assumed': (number);
}

export interface RunReport_JudgedBy__Input {
  'assistant'?: (string);
  'toolchain'?: (string);
}

export interface RunReport_JudgedBy {
  'assistant': (string);
  'toolchain': (string);
}

export interface RunReport__Input {
  'run'?: (string);
  'state'?: (RunState__Input);
  'reason'?: (string);
  'branch'?: (string);
  'counts'?: (RunReport_Counts__Input | null);
  'theorems'?: (TheoremReport__Input)[];
  'cost'?: (CostReport__Input | null);
  'unbuilt'?: (string)[];
  'prove'?: (Empty__Input | null);
  'formalize'?: (FormalizeReport__Input | null);
  'eval'?: (EvalReport__Input | null);
  'waitingFor'?: (RunReport_Awaited__Input);
  'judgedBy'?: (RunReport_JudgedBy__Input | null);
  'owner'?: (string);
  'priority'?: (number);
  'broken'?: (BrokenReport__Input)[];
  '_reason'?: "reason";
  '_waitingFor'?: "waitingFor";
  '_judgedBy'?: "judgedBy";
  '_owner'?: "owner";
  'command'?: "prove"|"formalize"|"eval";
}

export interface RunReport {
  'run': (string);
  'state': (RunState);
  'reason'?: (string);
  'branch': (string);
  'counts': (RunReport_Counts | null);
  'theorems': (TheoremReport)[];
  'cost': (CostReport | null);
  'unbuilt': (string)[];
  'prove'?: (Empty | null);
  'formalize'?: (FormalizeReport | null);
  'eval'?: (EvalReport | null);
  'waitingFor'?: (RunReport_Awaited);
  'judgedBy'?: (RunReport_JudgedBy | null);
  'owner'?: (string);
  'priority': (number);
  'broken': (BrokenReport)[];
}

export interface RunSpec__Input {
  'prove'?: (ProveSpec__Input | null);
  'formalize'?: (FormalizeSpec__Input | null);
  'eval'?: (EvalSpec__Input | null);
  'command'?: "prove"|"formalize"|"eval";
}

export interface RunSpec {
  'prove'?: (ProveSpec | null);
  'formalize'?: (FormalizeSpec | null);
  'eval'?: (EvalSpec | null);
}

export const RunState = {
  RUN_STATE_UNSPECIFIED: 'RUN_STATE_UNSPECIFIED',
  RUN_STATE_RUNNING: 'RUN_STATE_RUNNING',
  RUN_STATE_WAITING: 'RUN_STATE_WAITING',
  RUN_STATE_PAUSED: 'RUN_STATE_PAUSED',
  RUN_STATE_FINISHED: 'RUN_STATE_FINISHED',
  RUN_STATE_CANCELLED: 'RUN_STATE_CANCELLED',
  RUN_STATE_FAILED: 'RUN_STATE_FAILED',
} as const;

export type RunState__Input =
  | 'RUN_STATE_UNSPECIFIED'
  | 0
  | 'RUN_STATE_RUNNING'
  | 1
  | 'RUN_STATE_WAITING'
  | 2
  | 'RUN_STATE_PAUSED'
  | 3
  | 'RUN_STATE_FINISHED'
  | 4
  | 'RUN_STATE_CANCELLED'
  | 5
  | 'RUN_STATE_FAILED'
  | 6

export type RunState = typeof RunState[keyof typeof RunState]

export interface Scope_Place__Input {
  'file'?: (string);
  'line'?: (number);
  '_line'?: "line";
}

export interface Scope_Place {
  'file': (string);
  'line'?: (number);
}

export interface Scope__Input {
  'targets'?: (string)[];
  'only'?: (string)[];
  'exclude'?: (string)[];
  'place'?: (Scope_Place__Input | null);
  '_place'?: "place";
}

export interface Scope {
  'targets': (string)[];
  'only': (string)[];
  'exclude': (string)[];
  'place'?: (Scope_Place | null);
}

export interface Scores__Input {
  'scored'?: (number);
  'solved'?: (number);
  'notRun'?: (number);
  'pending'?: (number);
  'passAtK'?: ({[key: string]: number | string});
  'passAtKInterval'?: ({[key: string]: Interval__Input});
  'choice'?: (Rate__Input | null);
  'answer'?: (AnswerRate__Input | null);
  '_choice'?: "choice";
  '_answer'?: "answer";
}

export interface Scores {
  'scored': (number);
  'solved': (number);
  'notRun': (number);
  'pending': (number);
  'passAtK': ({[key: string]: number});
  'passAtKInterval': ({[key: string]: Interval});
  'choice'?: (Rate | null);
  'answer'?: (AnswerRate | null);
}

export const Settings_OnBroken = {
  ON_BROKEN_UNSPECIFIED: 'ON_BROKEN_UNSPECIFIED',
  ON_BROKEN_STOP: 'ON_BROKEN_STOP',
  ON_BROKEN_KEEP_GOING: 'ON_BROKEN_KEEP_GOING',
  ON_BROKEN_REPAIR: 'ON_BROKEN_REPAIR',
} as const;

export type Settings_OnBroken__Input =
  | 'ON_BROKEN_UNSPECIFIED'
  | 0
  | 'ON_BROKEN_STOP'
  | 1
  | 'ON_BROKEN_KEEP_GOING'
  | 2
  | 'ON_BROKEN_REPAIR'
  | 3

export type Settings_OnBroken = typeof Settings_OnBroken[keyof typeof Settings_OnBroken]

export interface Settings__Input {
  'provers'?: (ProverChoice__Input)[];
  'budget'?: (number | string | Long);
  'theoremBudget'?: (number | string | Long);
  'prices'?: ({[key: string]: Price__Input});
  'allowAxioms'?: (string)[];
  'limits'?: (Limits__Input | null);
  'onBroken'?: (Settings_OnBroken__Input);
  'guidance'?: (string);
  'polish'?: (boolean);
  'batch'?: (boolean);
  '_budget'?: "budget";
  '_theoremBudget'?: "theoremBudget";
  '_onBroken'?: "onBroken";
  '_guidance'?: "guidance";
  '_polish'?: "polish";
  '_batch'?: "batch";
}

export interface Settings {
  'provers': (ProverChoice)[];
  'budget'?: (number);
  'theoremBudget'?: (number);
  'prices': ({[key: string]: Price});
  'allowAxioms': (string)[];
  'limits': (Limits | null);
  'onBroken'?: (Settings_OnBroken);
  'guidance'?: (string);
  'polish'?: (boolean);
  'batch'?: (boolean);
}

export interface Shard__Input {
  'id'?: (string);
  'kind'?: (string);
  'module'?: (string);
  'prover'?: (string);
  'state'?: (string);
  'worker'?: (string);
  'attempt'?: (number);
  'size'?: (number);
  'left'?: (number);
  'seconds'?: (number | string);
  'inHand'?: (InHand__Input)[];
  'activity'?: (string);
  '_prover'?: "prover";
  '_worker'?: "worker";
}

export interface Shard {
  'id': (string);
  'kind': (string);
  'module': (string);
  'prover'?: (string);
  'state': (string);
  'worker'?: (string);
  'attempt': (number);
  'size': (number);
  'left': (number);
  'seconds': (number);
  'inHand': (InHand)[];
  'activity': (string);
}

export interface ShardList__Input {
  'shards'?: (Shard__Input)[];
}

export interface ShardList {
  'shards': (Shard)[];
}

export const Status = {
  STATUS_UNSPECIFIED: 'STATUS_UNSPECIFIED',
  STATUS_PROVED: 'STATUS_PROVED',
  STATUS_CONDITIONAL: 'STATUS_CONDITIONAL',
  STATUS_OPEN: 'STATUS_OPEN',
  STATUS_REFUTED: 'STATUS_REFUTED',
  STATUS_ASSUMED: 'STATUS_ASSUMED',
} as const;

export type Status__Input =
  | 'STATUS_UNSPECIFIED'
  | 0
  | 'STATUS_PROVED'
  | 1
  | 'STATUS_CONDITIONAL'
  | 2
  | 'STATUS_OPEN'
  | 3
  | 'STATUS_REFUTED'
  | 4
  | 'STATUS_ASSUMED'
  | 5

export type Status = typeof Status[keyof typeof Status]

export interface Submission__Input {
  'key'?: (string);
  'spec'?: (RunSpec__Input | null);
  'origin'?: (Origin__Input | null);
  'settings'?: (Settings__Input | null);
  'attended'?: (boolean);
  'fresh'?: (boolean);
  'carry'?: (string);
  'priority'?: (number);
  'setupId'?: (string);
  '_carry'?: "carry";
  '_priority'?: "priority";
  '_setupId'?: "setupId";
}

export interface Submission {
  'key': (string);
  'spec': (RunSpec | null);
  'origin': (Origin | null);
  'settings': (Settings | null);
  'attended': (boolean);
  'fresh': (boolean);
  'carry'?: (string);
  'priority'?: (number);
  'setupId'?: (string);
}

export const TheoremReport_Kind = {
  KIND_UNSPECIFIED: 'KIND_UNSPECIFIED',
  KIND_PROOF: 'KIND_PROOF',
  KIND_DATA: 'KIND_DATA',
} as const;

export type TheoremReport_Kind__Input =
  | 'KIND_UNSPECIFIED'
  | 0
  | 'KIND_PROOF'
  | 1
  | 'KIND_DATA'
  | 2

export type TheoremReport_Kind = typeof TheoremReport_Kind[keyof typeof TheoremReport_Kind]

export interface TheoremReport__Input {
  'name'?: (string);
  'module'?: (string);
  'file'?: (string);
  'line'?: (number);
  'kind'?: (TheoremReport_Kind__Input);
  'status'?: (Status__Input);
  'prover'?: (string);
  'reason'?: (string);
  'proof'?: (string);
  'warnings'?: (string)[];
  'parked'?: (boolean);
  'awaitsApproval'?: (boolean);
  'usd'?: (number | string);
  'axioms'?: (string)[];
  'holes'?: (HoleReport__Input)[];
  '_prover'?: "prover";
  '_reason'?: "reason";
  '_proof'?: "proof";
  '_parked'?: "parked";
  '_awaitsApproval'?: "awaitsApproval";
  '_usd'?: "usd";
}

export interface TheoremReport {
  'name': (string);
  'module': (string);
  'file': (string);
  'line': (number);
  'kind': (TheoremReport_Kind);
  'status': (Status);
  'prover'?: (string);
  'reason'?: (string);
  'proof'?: (string);
  'warnings': (string)[];
  'parked'?: (boolean);
  'awaitsApproval'?: (boolean);
  'usd'?: (number);
  'axioms': (string)[];
  'holes': (HoleReport)[];
}

export interface Tokens__Input {
  'input'?: (number | string | Long);
  'output'?: (number | string | Long);
  'cacheRead'?: (number | string | Long);
  'cacheWrite'?: (number | string | Long);
}

export interface Tokens {
  'input': (number);
  'output': (number);
  'cacheRead': (number);
  'cacheWrite': (number);
}

export interface WatchRequest__Input {
  'run'?: (string);
  'attend'?: (boolean);
}

export interface WatchRequest {
  'run': (string);
  'attend': (boolean);
}

export const WordingResult_Status = {
  STATUS_UNSPECIFIED: 'STATUS_UNSPECIFIED',
  STATUS_SOLVED: 'STATUS_SOLVED',
  STATUS_FAILED: 'STATUS_FAILED',
  STATUS_NOT_RUN: 'STATUS_NOT_RUN',
  STATUS_PENDING: 'STATUS_PENDING',
} as const;

export type WordingResult_Status__Input =
  | 'STATUS_UNSPECIFIED'
  | 0
  | 'STATUS_SOLVED'
  | 1
  | 'STATUS_FAILED'
  | 2
  | 'STATUS_NOT_RUN'
  | 3
  | 'STATUS_PENDING'
  | 4

export type WordingResult_Status = typeof WordingResult_Status[keyof typeof WordingResult_Status]

export interface WordingResult__Input {
  'status'?: (WordingResult_Status__Input);
  'attempts'?: (number);
  'successes'?: (number);
  'proof'?: (string);
  'failures'?: (FailureClass__Input)[];
  'reason'?: (string);
  'choice'?: (GradedAnswer__Input | null);
  'answer'?: (GradedAnswer__Input | null);
  '_status'?: "status";
  '_proof'?: "proof";
  '_reason'?: "reason";
  '_choice'?: "choice";
  '_answer'?: "answer";
}

export interface WordingResult {
  'status'?: (WordingResult_Status);
  'attempts': (number);
  'successes': (number);
  'proof'?: (string);
  'failures': (FailureClass)[];
  'reason'?: (string);
  'choice'?: (GradedAnswer | null);
  'answer'?: (GradedAnswer | null);
}

export interface Worker__Input {
  'name'?: (string);
  'state'?: (string);
  'slots'?: (number);
  'busy'?: (number);
  'jobs'?: (string)[];
  'toolchains'?: (string)[];
  'provers'?: (string)[];
  'activity'?: (string);
  'inHand'?: (InHand__Input)[];
  'setAside'?: (string);
  'refusals'?: (string)[];
  '_setAside'?: "setAside";
}

export interface Worker {
  'name': (string);
  'state': (string);
  'slots': (number);
  'busy': (number);
  'jobs': (string)[];
  'toolchains': (string)[];
  'provers': (string)[];
  'activity': (string);
  'inHand': (InHand)[];
  'setAside'?: (string);
  'refusals': (string)[];
}

export interface WorkerList__Input {
  'workers'?: (Worker__Input)[];
}

export interface WorkerList {
  'workers': (Worker)[];
}

export interface WorkerMessage_Check__Input {
  'outcome'?: (string);
  'seconds'?: (number | string);
  'cached'?: (boolean);
}

export interface WorkerMessage_Check {
  'outcome': (string);
  'seconds': (number);
  'cached': (boolean);
}

export interface WorkerMessage_Heartbeat__Input {
  'leases'?: (Lease__Input)[];
  'modules'?: (string)[];
  'checks'?: (WorkerMessage_Check__Input)[];
  'activity'?: (string);
  'leaving'?: (boolean);
  'jobs'?: (WorkerMessage_JobStatus__Input)[];
  'building'?: (boolean);
}

export interface WorkerMessage_Heartbeat {
  'leases': (Lease)[];
  'modules': (string)[];
  'checks': (WorkerMessage_Check)[];
  'activity': (string);
  'leaving': (boolean);
  'jobs': (WorkerMessage_JobStatus)[];
  'building': (boolean);
}

export interface WorkerMessage_Hello__Input {
  'name'?: (string);
  'session'?: (string);
  'slots'?: (number);
  'toolchains'?: (string)[];
  'lacks'?: ({[key: string]: string});
  'commandVariant'?: (string);
  'sendsAudits'?: (boolean);
  'setupId'?: (string);
  'readsWholeSource'?: (boolean);
  'buildsPortions'?: (boolean);
  '_setupId'?: "setupId";
  '_readsWholeSource'?: "readsWholeSource";
  '_buildsPortions'?: "buildsPortions";
}

export interface WorkerMessage_Hello {
  'name': (string);
  'session': (string);
  'slots': (number);
  'toolchains': (string)[];
  'lacks': ({[key: string]: string});
  'commandVariant': (string);
  'sendsAudits': (boolean);
  'setupId'?: (string);
  'readsWholeSource'?: (boolean);
  'buildsPortions'?: (boolean);
}

export interface WorkerMessage_JobStatus__Input {
  'run'?: (string);
  'job'?: (string);
  'attempt'?: (number);
  'steps'?: (number | string | Long);
  'activity'?: (string);
  'started'?: (WorkerMessage_JobStatus_Started__Input)[];
}

export interface WorkerMessage_JobStatus {
  'run': (string);
  'job': (string);
  'attempt': (number);
  'steps': (number);
  'activity': (string);
  'started': (WorkerMessage_JobStatus_Started)[];
}

export interface WorkerMessage_RateLimit__Input {
  'model'?: (string);
  'seconds'?: (number | string);
}

export interface WorkerMessage_RateLimit {
  'model': (string);
  'seconds': (number);
}

export interface WorkerMessage_JobStatus_Started__Input {
  'member'?: (string);
  'seconds'?: (number | string);
}

export interface WorkerMessage_JobStatus_Started {
  'member': (string);
  'seconds': (number);
}

export interface WorkerMessage_Usage__Input {
  'run'?: (string);
  'call'?: (string);
  'tokens'?: (Tokens__Input | null);
  '_tokens'?: "tokens";
}

export interface WorkerMessage_Usage {
  'run': (string);
  'call': (string);
  'tokens'?: (Tokens | null);
}

export interface WorkerMessage__Input {
  'hello'?: (WorkerMessage_Hello__Input | null);
  'heartbeat'?: (WorkerMessage_Heartbeat__Input | null);
  'usage'?: (WorkerMessage_Usage__Input | null);
  'rateLimit'?: (WorkerMessage_RateLimit__Input | null);
  'goodbye'?: (Empty__Input | null);
  'body'?: "hello"|"heartbeat"|"usage"|"rateLimit"|"goodbye";
}

export interface WorkerMessage {
  'hello'?: (WorkerMessage_Hello | null);
  'heartbeat'?: (WorkerMessage_Heartbeat | null);
  'usage'?: (WorkerMessage_Usage | null);
  'rateLimit'?: (WorkerMessage_RateLimit | null);
  'goodbye'?: (Empty | null);
}
