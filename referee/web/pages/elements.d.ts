// Only the pages' states are type-checked. Elements are found by id, so may have any property.

interface EventTarget {
  [property: string]: Untyped;
}
