package dev.podium.server;

import io.javalin.http.Handler;
import io.javalin.http.HandlerType;

/** One method on one path, and who may call it. */
record Route(HandlerType method, String path, Access access, Handler handler) {
    enum Access {
        ANYONE,
        READ,
        WRITE
    }
}
