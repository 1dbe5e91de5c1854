/** Tasks in the order of their costs. Those of one cost keep the order in which they came. */
export class Agenda<Task extends { cost: number }> {
  /** The cheapest is the last. */
  private readonly tasks: Task[] = [];

  add(task: Task): void {
    let low = 0;
    let high = this.tasks.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.tasks[middle] as Task).cost > task.cost) low = middle + 1;
      else high = middle;
    }
    this.tasks.splice(low, 0, task);
  }

  takeCheapest(): Task | undefined {
    return this.tasks.pop();
  }

  /** Adds to the cost of each task that passes the test. */
  delay(test: (task: Task) => boolean, extra: number): void {
    for (const task of this.tasks.splice(0).toReversed())
      this.add(test(task) ? { ...task, cost: task.cost + extra } : task);
  }
}
