import AggKit
import CMicroHTTP
import Glibc
import Platform
import Synchronization

/// An HTTP server. One thread of libmicrohttpd's moves the bytes, and each request is answered by a task.
package final class Server: Sendable {
    package struct Limits: Sendable {
        /// One more is closed at once.
        package var connections = 256
        /// For how long a connection may be silent.
        package var idleSeconds = 30
        /// The most bytes of a request's line and headers.
        package var headBytes = 32_768

        package init() {}
    }

    /// A certificate chain and its private key, each as PEM.
    package struct Identity: Sendable {
        let certificate: String
        let key: String

        package init(certificate: String, key: String) {
            self.certificate = certificate
            self.key = key
        }
    }

    let handler: any RequestHandler
    let isEncrypted: Bool
    private let limits: Limits
    private let connections = Atomic(0)

    /// Serves until the process ends.
    package static func start(
        _ handler: any RequestHandler, on socket: ListeningSocket, identity: Identity? = nil, limits: Limits = Limits()
    ) throws {
        let server = Server(handler: handler, isEncrypted: identity != nil, limits: limits)
        let owner = Unmanaged.passRetained(server).toOpaque()
        var flags = MHD_USE_EPOLL_INTERNAL_THREAD.rawValue | MHD_ALLOW_SUSPEND_RESUME.rawValue
        var options = server.options(socket: socket, owner: owner)
        if let identity {
            flags |= MHD_USE_TLS.rawValue
            // The library keeps these pointers.
            options += [MHD_OPTION.HTTPS_MEM_CERT.rawValue, Int(bitPattern: strdup(identity.certificate))]
            options += [MHD_OPTION.HTTPS_MEM_KEY.rawValue, Int(bitPattern: strdup(identity.key))]
        }
        let daemon = withVaList(options + [MHD_OPTION.END.rawValue]) {
            MHD_start_daemon_va(flags, 0, admit, owner, advance, owner, $0)
        }
        guard daemon == nil else { return }
        guard identity != nil else { throw AggError.system("start the server") }
        throw AggError(
            .failed, "The certificate and the key cannot be used.",
            remedy: "Each must be a PEM file, and the key must be the certificate's own, with no passphrase.")
    }

    private init(handler: any RequestHandler, isEncrypted: Bool, limits: Limits) {
        self.handler = handler
        self.isEncrypted = isEncrypted
        self.limits = limits
    }

    private func options(socket: ListeningSocket, owner: UnsafeMutableRawPointer) -> [any CVarArg] {
        let owner = Int(bitPattern: owner)
        return [
            MHD_OPTION.LISTEN_SOCKET.rawValue, socket.descriptor.number,
            // At its own limit the library leaves newcomers waiting, so that must never be reached.
            MHD_OPTION.CONNECTION_LIMIT.rawValue, UInt32(limits.connections * 2),
            MHD_OPTION.CONNECTION_TIMEOUT.rawValue, UInt32(limits.idleSeconds),
            MHD_OPTION.CONNECTION_MEMORY_LIMIT.rawValue, limits.headBytes,
            MHD_OPTION.NOTIFY_CONNECTION.rawValue, unsafeBitCast(Self.count, to: Int.self), owner,
            MHD_OPTION.URI_LOG_CALLBACK.rawValue, unsafeBitCast(Self.begin, to: Int.self), owner,
            MHD_OPTION.NOTIFY_COMPLETED.rawValue, unsafeBitCast(Self.end, to: Int.self), owner,
        ]
    }

    // MARK: What the library calls

    private typealias Beginning =
        @convention(c) (UnsafeMutableRawPointer?, UnsafePointer<CChar>?, OpaquePointer?) -> UnsafeMutableRawPointer?

    private static let admit: MHD_AcceptPolicyCallback = { owner, _, _ in
        guard let server = Server.from(owner) else { return .NO }
        return server.connections.load(ordering: .relaxed) < server.limits.connections ? .YES : .NO
    }

    private static let count: MHD_NotifyConnectionCallback = { owner, _, _, event in
        Server.from(owner)?.connections.add(event == .CONNECTION_NOTIFY_STARTED ? 1 : -1, ordering: .relaxed)
    }

    /// Only here is the target seen before the library has decoded it.
    private static let begin: Beginning = { owner, target, connection in
        guard let server = Server.from(owner), let target, let connection else { return nil }
        let call = Call(target: String(cString: target), connection: connection, server: server)
        return Unmanaged.passRetained(call).toOpaque()
    }

    private static let advance: MHD_AccessHandlerCallback = { _, _, _, method, _, data, size, slot in
        guard let pointer = slot?.pointee, let method, let size else { return .NO }
        let chunk = UnsafeRawBufferPointer(start: data, count: size.pointee)
        size.pointee = 0
        let call = Unmanaged<Call>.fromOpaque(pointer).takeUnretainedValue()
        return call.advance(method: String(cString: method), chunk: chunk) ? .YES : .NO
    }

    private static let end: MHD_RequestCompletedCallback = { _, _, slot, _ in
        guard let pointer = slot?.pointee else { return }
        Unmanaged<Call>.fromOpaque(pointer).release()
        slot?.pointee = nil
    }

    private static func from(_ owner: UnsafeMutableRawPointer?) -> Server? {
        owner.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }
}
