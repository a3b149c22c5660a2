/** The HTTP API and the live page. Start at {@link dev.podium.server.ApiServer}. */
@NullMarked
package dev.podium.server;

import org.jspecify.annotations.NullMarked;
