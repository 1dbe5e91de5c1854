import pLimit from "p-limit";
import { z } from "zod";
import { MachineFault } from "../../../core/errors.js";
import { describeFailure } from "../../../core/outcome.js";
import { type Declaration, declarationId, type Module, type Span } from "../../../core/project.js";
import { hashOf } from "../../../workspace/hash.js";
import { confine, type ToolSite } from "../site.js";
import { IndexRow } from "./protocol.js";
import { type Answerer, LeanResident, type ToolAnswer } from "./resident.js";
import { namedRows } from "./row-names.js";

export const LONGEST_LOAD_SECONDS = 2 * 3600;

/** The text as Lean reads it, which is without the carriage return of any CRLF. */
export function withLineFeeds(bytes: Buffer | string): string {
  return bytes.toString().replaceAll("\r\n", "\n");
}

export class LoadFailure extends MachineFault {}

/** Starts the tool in one of its modes, and has it load what its first request names. */
export function startResident(site: ToolSite, mode: string, first: { file: string }): Promise<LeanResident> {
  const { machine } = site;
  // Loading holds a core, which also keeps a whole pool from starting at once.
  return machine.cpu(async () => {
    const resident = new LeanResident(machine.sandbox.start(confine(site, [mode])), machine.megabytesEach);
    // `include_str` fails in a file whose name has no folder.
    const file = first.file.includes("/") ? first.file : `./${first.file}`;
    const answer = await resident.load({ ...first, file }, LONGEST_LOAD_SECONDS);
    if (answer.kind !== "answered") throw new LoadFailure(`Loading ${first.file}: ${describeFailure(answer)}`);
    return resident;
  });
}

interface Loading {
  /** What the process loads, if not the whole source. */
  loaded?: Buffer;
  /** It elaborates none of the commands. */
  importsOnly?: boolean;
  /** Asked once the imports are built. What it tells lets the process skip finished proofs. */
  built?(): { isBuilt: boolean; warnedLines?: number[] };
}

/**
 * One module at one snapshot. Its checker process starts when it is first needed, and again after a death. Offsets in
 * the file count carriage returns and Lean's do not, so they are converted here.
 */
export class LeanModule {
  /** Modules with the same key share a process. */
  private readonly key: string;
  /** Where, in the text that Lean reads, a carriage return was dropped. */
  private readonly droppedReturns: number[] = [];
  /** What the process loads. */
  protected readonly text: string;
  /** The requests that may have killed a process are tried again one at a time. */
  private readonly alone = pLimit(1);
  private knownRows?: IndexRow[];

  constructor(
    readonly site: ToolSite,
    readonly module: Module,
    readonly source: Buffer,
    private readonly setup: () => Promise<unknown>,
    private readonly loading: Loading = {},
  ) {
    const { loaded = source, importsOnly = false } = loading;
    this.key = hashOf(module.name, module.scope, loaded, String(importsOnly));
    this.text = withLineFeeds(loaded);
    for (let at = source.indexOf("\r\n"); at !== -1; at = source.indexOf("\r\n", at + 1))
      this.droppedReturns.push(at - this.droppedReturns.length);
  }

  /** The module as if `text` stood at its end. It keeps the same process, which never loads that text. */
  followedBy(text: string): LeanModule {
    const source = Buffer.concat([this.source, Buffer.from(text)]);
    return new LeanModule(this.site, this.module, source, this.setup, {
      loaded: this.source,
      built: this.loading.built,
    });
  }

  /** From an offset in the file to one in the text that Lean reads. */
  leanOffset(offset: number): number {
    return offset - this.droppedReturns.filter((at, i) => at + i < offset).length;
  }

  /** From the text that Lean reads to the file. */
  spanInFile([start, end]: Span): Span {
    const inFile = (offset: number): number => offset + this.droppedReturns.filter((at) => at < offset).length;
    return [inFile(start), inFile(end)];
  }

  /** `followed` is this module, with the examples that a run follows in it. */
  async index(followed: Module): Promise<Declaration[]> {
    return this.declarationsOf(namedRows(await this.rows(), followed));
  }

  protected declarationsOf(rows: readonly IndexRow[]): Declaration[] {
    const { name: module, file } = this.module;
    return rows.map(({ ordinal: _, reference, obstacle, ...row }) => ({
      ...row,
      id: declarationId(module, row.name),
      module,
      file,
      reference: reference ?? undefined,
      obstacle: obstacle ?? undefined,
      command: this.spanInFile(row.command),
      helpers: this.spanInFile([row.command[0], row.command[0]]),
      body: this.spanInFile(row.body),
      waitsFor: [],
    }));
  }

  async rows(): Promise<IndexRow[]> {
    this.knownRows ??= z.array(IndexRow).parse(await this.demand({ op: "index" }, "Indexing"));
    return this.knownRows;
  }

  /** The built file of a module that holds these of this one's examples. */
  async keptExamples(ordinals: readonly number[]): Promise<Buffer> {
    const digits = await this.demand({ op: "examples", ordinals }, "Reading the examples of");
    return Buffer.from(z.string().parse(digits), "hex");
  }

  async demand(request: object, activity: string): Promise<unknown> {
    const answer = await this.ask(request, LONGEST_LOAD_SECONDS);
    if (answer.kind !== "answered")
      throw new MachineFault(`${activity} ${this.module.name} ${describeFailure(answer)}`);
    return answer.result;
  }

  /** If the process dies with several requests, each is tried again alone, so that only the one that kills it fails. */
  async ask(request: object, seconds: number, signal?: AbortSignal): Promise<ToolAnswer> {
    const send = (resident: Answerer): Promise<ToolAnswer> =>
      this.site.machine.cpu(() => resident.request(request, seconds, signal));
    const answer = await this.withResident(send);
    if (answer.kind === "answered" || !answer.shared) return answer;
    // The turn is taken inside the pool, because a search that holds a process may be waiting for it too.
    const inTurn = (resident: Answerer): Promise<ToolAnswer | undefined> =>
      this.alone(() => (resident.canAnswer() ? send(resident) : undefined));
    for (;;) {
      const second = await this.withResident(inTurn, " alone");
      if (second) return second;
    }
  }

  /** A `keySuffix` asks for a process apart from the usual one. */
  withResident<T>(work: (resident: Answerer) => Promise<T>, keySuffix = ""): Promise<T> {
    const start = async (): Promise<LeanResident> => {
      const { importsOnly, built } = this.loading;
      const setup = await this.setup();
      const request = { source: this.text, file: this.module.file, setup, importsOnly, ...built?.() };
      return startResident(this.site, "serve", request);
    };
    return this.site.machine.residents.use({ key: this.key + keySuffix, module: this.module.name, start }, work);
  }
}
