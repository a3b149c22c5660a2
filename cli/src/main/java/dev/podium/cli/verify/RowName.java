package dev.podium.cli.verify;

/**
 * Names a row of a ranking, or a cell of a rollup.
 *
 * @param keyTail the entity and the split values, as the key has them
 */
record RowName(String keyTail, String member) {}
