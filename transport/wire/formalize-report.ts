// The codec of what `formalize` adds to a run's report.
import type { CatalogueRow, FormalizeReport } from "../../core/formalize/report.js";
import type { Blueprint, Place } from "../../core/graph/graph.js";
import type * as proto from "../../proto/generated/fleet.js";
import { enumeration, flag, list, message, nullable, number, optional, text, texts, textsIfAny } from "./codec.js";
import { status } from "./common.js";

const DECLARATION_FIELDS = { name: text, file: text, line: number };

const EXCERPT_FIELDS = { place: text, text };

const place = message<Place, proto.Blueprint_Place>({ file: text, line: number, column: number });

const blueprint = message<Blueprint, proto.Blueprint>({
  lean: texts,
  statementOk: flag,
  proofOk: flag,
  statementAt: place,
  proofAt: optional(place),
});

const catalogueRow = message<CatalogueRow, proto.CatalogueRow>({
  item: text,
  kind: enumeration({ theorem: "KIND_THEOREM", definition: "KIND_DEFINITION", note: "KIND_NOTE" }),
  title: text,
  place: text,
  disposition: enumeration({
    library: "DISPOSITION_LIBRARY",
    "not-applicable": "DISPOSITION_NOT_APPLICABLE",
    implemented: "DISPOSITION_IMPLEMENTED",
    assumed: "DISPOSITION_ASSUMED",
    pending: "DISPOSITION_PENDING",
  }),
  status: nullable(status),
  declarations: list(message(DECLARATION_FIELDS)),
  library: texts,
  reason: nullable(text),
  axioms: textsIfAny,
  approval: nullable(
    enumeration({
      approved: "APPROVAL_APPROVED",
      awaiting: "APPROVAL_AWAITING",
      rejected: "APPROVAL_REJECTED",
      "not approved by a person": "APPROVAL_NOT_BY_A_PERSON",
    }),
  ),
  blueprint: optional(blueprint),
});

export const formalizeReport = message<FormalizeReport, proto.FormalizeReport>({
  format: text,
  sketchOnly: flag,
  catalogue: list(catalogueRow),
  support: list(message({ ...DECLARATION_FIELDS, item: text, status })),
  awaiting: list(
    message({
      item: text,
      place: text,
      source: text,
      statements: texts,
      reaches: texts,
      conventions: list(message(EXCERPT_FIELDS)),
      notions: texts,
      retelling: optional(text),
    }),
  ),
  definitions: list(message({ ...DECLARATION_FIELDS, text })),
  notions: list(
    message({ ...EXCERPT_FIELDS, item: text, ours: texts, library: list(message({ name: text, type: text })) }),
  ),
  macros: list(message({ name: text, parameters: number, optional: optional(text), body: text })),
  design: nullable(text),
  stuck: list(message({ work: text, about: text, reason: text })),
  openIssues: list(message({ number, title: text })),
});
