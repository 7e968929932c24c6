// For a function of one node. The tree never changes, so neither does the answer.
export function memoize(compute) {
  const answers = new WeakMap()
  return (node) => {
    if (!answers.has(node)) answers.set(node, compute(node))
    return answers.get(node)
  }
}
