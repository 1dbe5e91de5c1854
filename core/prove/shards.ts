/** What sharding needs to know of a node. Nodes come in source order. */
export interface ShardNode {
  id: string;
  group: string;
  uses: readonly string[];
}

/** Open theorems of one module, so that a worker loads the module once. */
export interface Shard {
  group: string;
  members: string[];
}

const LARGEST_SHARD = 64;
/** Several shards for each slot keep the tail short: the last to finish holds little. */
const SHARDS_PER_SLOT = 2;

/** So many small theorems may share a model's conversation, if they are in one shard. */
export const MOST_SIBLINGS = 4;

export function shardSize(open: number, slots: number): number {
  return Math.max(1, Math.min(LARGEST_SHARD, Math.ceil(open / (Math.max(1, slots) * SHARDS_PER_SLOT))));
}

/** Cuts the open nodes into shards: what most others use comes first, and source order settles ties. */
export function planShards(
  nodes: readonly ShardNode[],
  open: ReadonlySet<string>,
  slots: number,
  leastSize = 1,
): Shard[] {
  const users = new Map<string, number>();
  for (const node of nodes) for (const used of node.uses) users.set(used, (users.get(used) ?? 0) + 1);
  const waiting = nodes.filter((node) => open.has(node.id));
  waiting.sort((a, b) => (users.get(b.id) ?? 0) - (users.get(a.id) ?? 0));

  const size = Math.max(leastSize, shardSize(waiting.length, slots));
  const shards: Shard[] = [];
  const filling = new Map<string, Shard>();
  for (const { id, group } of waiting) {
    let shard = filling.get(group);
    if (!shard || shard.members.length >= size) {
      shard = { group, members: [] };
      filling.set(group, shard);
      shards.push(shard);
    }
    shard.members.push(id);
  }
  return shards;
}
