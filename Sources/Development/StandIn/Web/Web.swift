import AggKit
import Glibc
import Platform
import Synchronization

/// A stand-in for the whole web: a proxy on loopback that answers every request itself, with real TLS.
package final class Web: Sendable {
    package let port: Int
    private let listener: Descriptor
    private let sites = Mutex<[String: SampleSite]>([:])
    private let tunnels = Mutex(200)
    private let log = Mutex<[Request]>([])

    package init() throws {
        signal(SIGPIPE, SIG_IGN)
        let listener = Descriptor(socket(AF_INET, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0))
        var address = sockaddr_in()
        address.sin_family = sa_family_t(AF_INET)
        address.sin_addr.s_addr = INADDR_LOOPBACK.bigEndian
        var length = socklen_t(MemoryLayout<sockaddr_in>.size)
        let isBound = withUnsafeMutablePointer(to: &address) { pointer in
            pointer.withMemoryRebound(to: sockaddr.self, capacity: 1) {
                bind(listener.number, $0, length) == 0 && getsockname(listener.number, $0, &length) == 0
            }
        }
        guard isBound, listen(listener.number, 1024) == 0 else { throw AggError.system("listen on loopback") }
        self.listener = listener
        port = Int(address.sin_port.bigEndian)
        startThread { self.acceptConnections() }
    }

    /// Every request so far, in order.
    package var requests: [Request] { log.withLock { $0 } }

    package func requests(to host: String) -> [Request] { requests.filter { $0.address.host == host } }

    /// Answers for `host`, or with `*` for every host that has no site of its own.
    package func serve(_ host: String, _ site: @escaping SampleSite) { sites.withLock { $0[host] = site } }

    /// What the proxy answers when asked for a tunnel. One that cannot get out says 503.
    package var tunnelStatus: Int {
        get { tunnels.withLock { $0 } }
        set { tunnels.withLock { $0 = newValue } }
    }

    /// From now on connections are refused, as they are without a network.
    package func stop() { shutdown(listener.number, Int32(SHUT_RDWR)) }

    package func answer(_ request: Request) -> Response {
        log.withLock { $0.append(request) }
        do {
            let site = sites.withLock { $0[request.address.host] ?? $0["*"] }
            return try site?(request) ?? Response("No such stand-in.", status: 404)
        } catch {
            return Response("The stand-in failed: \(error)", status: 500)
        }
    }

    private func acceptConnections() {
        while case let number = retryingInterrupts({ accept(listener.number, nil, nil) }), number >= 0 {
            startThread { Peer(socket: Descriptor(number)).converse(with: self) }
        }
    }
}

/// Runs `work` on a new thread. Dispatch has only 255, and a test run leaves that many stand-ins listening.
private func startThread(_ work: @escaping @Sendable () -> Void) {
    final class Job {
        let work: @Sendable () -> Void
        init(_ work: @escaping @Sendable () -> Void) { self.work = work }
    }
    var thread = pthread_t()
    let status = pthread_create(
        &thread, nil,
        { job in
            job.map { Unmanaged<Job>.fromOpaque($0).takeRetainedValue() }?.work()
            return nil
        }, Unmanaged.passRetained(Job(work)).toOpaque())
    if status == 0 { pthread_detach(thread) }
}

/// Lets a source be tested against the stand-in sites without a socket.
extension Web: HTTPClient {
    package func send(_ request: HTTPRequest) throws -> HTTPResponse {
        guard let address = WebAddress(request.url) else { throw AggError(.failed, "Bad address \(request.url).") }
        func lowercased(_ headers: [String: String]) -> [String: String] {
            Dictionary(headers.map { ($0.lowercased(), $1) }) { $1 }
        }
        let response = answer(
            Request(
                method: request.method.rawValue, address: address, headers: lowercased(request.headers),
                body: String(decoding: request.body, as: UTF8.self)))
        guard !response.hangsUp else { throw AggError(.unreachable, "\(address.host) hung up.") }
        return HTTPResponse(
            url: request.url, status: response.status, headers: lowercased(response.headers), body: response.body)
    }
}
