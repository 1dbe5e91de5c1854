// A codec converts between a value as our code holds it and a message as `proto/fleet.proto` declares it.
//
// The two differ in small ways. Protobuf has no null and no tuples, names its enum values in capitals, and tags a
// `oneof` by which field is set. The functions here bridge one such difference each, and `message` puts them together.
// Their types demand every field and every enum value of both sides, so what is added to only one side, be it a zod
// schema in core or the proto, does not compile.
import { z } from "zod";
import { messageOf } from "../../core/errors.js";

/** `decode` throws where what was received is no valid value. */
export interface Codec<Value, Wire> {
  encode: (value: Value) => Wire;
  decode: (wire: Wire) => Value;
}

/** A codec for each field. A field that only one side has can be given none. */
export type Fields<Value, Wire> = {
  [Name in keyof Value | keyof Wire]: Name extends keyof Value & keyof Wire
    ? Codec<Value[Name], Exclude<Wire[Name], null>>
    : never;
};

/** A codec for each case of a union whose members are told apart by `Tag`. */
type Cases<Tag extends string, Value extends Record<Tag, string>, Wire> = {
  [Name in Value[Tag] | keyof Wire]: Name extends Value[Tag] & keyof Wire
    ? Codec<Omit<Extract<Value, Record<Tag, Name>>, Tag>, NonNullable<Wire[Name]>>
    : never;
};

type UnknownObject = Record<string, unknown>;
type UnknownCodecs = Record<string, Codec<unknown, unknown>>;

/** For what our code holds exactly as its type is generated. */
export function unchanged<T>(): Codec<T, T> {
  return { encode: (value) => value, decode: (wire) => wire };
}

export const text = unchanged<string>();
export const number = unchanged<number>();
export const flag = unchanged<boolean>();
export const texts = unchanged<string[]>();
/** A list that is left out when it is empty. */
export const textsIfAny: Codec<string[] | undefined, string[]> = {
  encode: (value) => value ?? [],
  decode: (wire) => (wire.length > 0 ? wire : undefined),
};
export const empty: Codec<object, object> = { encode: () => ({}), decode: () => ({}) };

/** Also checks what protobuf cannot say, such as the form of an id or a limit. The schema may cover only some fields. */
export function validated<Value, Wire>(schema: z.ZodType, codec: Codec<Value, Wire>): Codec<Value, Wire> {
  return {
    encode: codec.encode,
    decode(wire): Value {
      const value = codec.decode(wire);
      schema.parse(value);
      return value;
    },
  };
}

/** For a string field that holds one of a few words. New fields use an enum instead. */
export function word<Value extends string>(schema: z.ZodType<Value>): Codec<Value, string> {
  return { encode: (value) => value, decode: (wire) => schema.parse(wire) };
}

/** `names` gives the proto's name for each of our values. */
export function enumeration<Value extends string, Wire extends string>(
  names: NoInfer<Record<Value, Wire>>,
): Codec<Value, Wire> {
  const values = new Map(Object.entries(names).map(([value, name]) => [name, value as Value]));
  return {
    encode: (value) => names[value],
    decode(wire): Value {
      const value = values.get(wire);
      if (value === undefined) throw new Error(`${wire} is none of ${[...values.keys()].join(", ")}`);
      return value;
    },
  };
}

/** An `optional` field whose absence we hold as null. */
export function nullable<Value, Wire>(codec: Codec<Value, Wire>): Codec<Value | null, Wire | undefined> {
  return {
    encode: (value) => (value === null ? undefined : codec.encode(value)),
    decode: (wire) => (wire === undefined ? null : codec.decode(wire)),
  };
}

/** An `optional` field that we leave out too. */
export function optional<Value, Wire>(codec: Codec<Value, Wire>): Codec<Value | undefined, Wire | undefined> {
  return {
    encode: (value) => (value === undefined ? undefined : codec.encode(value)),
    decode: (wire) => (wire === undefined ? undefined : codec.decode(wire)),
  };
}

export function list<Value, Wire>(codec: Codec<Value, Wire>): Codec<Value[], Wire[]> {
  return {
    encode: (values) => values.map(codec.encode),
    decode: (wires) => wires.map(codec.decode),
  };
}

function mapValues<From, To>(record: Record<string, From>, convert: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, convert(value)]));
}

/** An empty list and none are the same on the wire. */
export function optionalList<Value, Wire>(codec: Codec<Value, Wire>): Codec<Value[] | undefined, Wire[]> {
  const { encode, decode } = list(codec);
  return { encode: (values) => encode(values ?? []), decode: (wire) => (wire.length > 0 ? decode(wire) : undefined) };
}

export function map<Value, Wire>(codec: Codec<Value, Wire>): Codec<Record<string, Value>, Record<string, Wire>> {
  return {
    encode: (values) => mapValues(values, codec.encode),
    decode: (wires) => mapValues(wires, codec.decode),
  };
}

interface KeyAndValue<Value> {
  key: keyof Value;
  value: Required<Value>[keyof Value];
}

/** A record that travels as a list of keys with values, because a proto `map` has no order and no enums for keys. */
export function keyedList<Value extends object, Wire>(
  fields: NoInfer<Fields<KeyAndValue<Value>, Wire>>,
): Codec<Value, Wire[]> {
  const pair = message<KeyAndValue<Value>, Wire>(fields);
  return {
    encode: (record) => Object.entries(record).map(([key, value]) => pair.encode({ key: key as keyof Value, value })),
    decode: (wires) => Object.fromEntries(wires.map(pair.decode).map(({ key, value }) => [key, value])) as Value,
  };
}

/** Says in which field a mistake lies. The loader gives null for a message that is not set. */
export function decodeField<Value, Wire>(
  name: string,
  codec: Codec<Value, Wire>,
  wire: Wire | null | undefined,
): Value {
  try {
    return codec.decode((wire ?? undefined) as Wire);
  } catch (error) {
    throw new Error(`${name}: ${describeMistake(error)}`);
  }
}

export function describeMistake(error: unknown): string {
  return error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
}

/** For a `decode` of a message, which any sender can leave out. */
export function required<Wire>(wire: Wire | undefined): Wire {
  if (wire === undefined) throw new Error("it is missing");
  return wire;
}

/** A decoded value has its keys in the order of `fields`, which is therefore the order that `--json` prints. */
export function message<Value, Wire>(fields: NoInfer<Fields<Value, Wire>>): Codec<Value, Wire> {
  const codecs = Object.entries(fields as UnknownCodecs);
  return {
    encode(value): Wire {
      const wire: UnknownObject = {};
      for (const [name, codec] of codecs) wire[name] = codec.encode((value as UnknownObject)[name]);
      return wire as Wire;
    },
    decode(wire): Value {
      const received = required(wire) as UnknownObject;
      const value: UnknownObject = {};
      for (const [name, codec] of codecs) {
        const field = decodeField(name, codec, received[name]);
        if (field !== undefined) value[name] = field;
      }
      return value as Value;
    },
  };
}

/** A message that is one `oneof`, which we hold as a union. The name of the field that is set is the union's tag. */
export function oneof<Tag extends string, Value extends Record<Tag, string>, Wire>(
  tag: Tag,
  cases: Cases<Tag, Value, Wire>,
): Codec<Value, Wire> {
  const codecs = cases as UnknownCodecs;
  return {
    encode: (value) => ({ [value[tag]]: required(codecs[value[tag]]).encode(value) }) as Wire,
    decode(wire): Value {
      const received = required(wire) as UnknownObject;
      const [chosen, ...others] = Object.entries(codecs).filter(([name]) => received[name]);
      if (!chosen || others.length > 0) throw new Error(`exactly one of ${Object.keys(codecs).join(", ")} must be set`);
      const [name, codec] = chosen;
      return { [tag]: name, ...(decodeField(name, codec, received[name]) as object) } as Value;
    },
  };
}
