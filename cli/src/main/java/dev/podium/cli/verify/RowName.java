package dev.podium.cli.verify;

/**
 * Names a row of a ranking, or a cell of a rollup.
 *
 * @param owner the entity and the split values, as the key has them
 */
record RowName(String owner, String member) {}
