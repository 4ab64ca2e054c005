import AggKit
import CCurl
import Glibc
import Platform
import Support

/// One ``Exchange`` in libcurl's hands. Not `Sendable`: it stays on the engine's thread.
final class Transfer {
    let easy: EasyHandle
    private let exchange: Exchange
    private var incoming: IncomingResponse
    /// The `errno` of a socket that could not be made, which libcurl does not keep.
    private var socketError: Int32 = 0

    init(_ exchange: Exchange, on network: CurlNetwork, curl: Curl) throws {
        self.exchange = exchange
        easy = try EasyHandle(curl: curl)
        incoming = IncomingResponse(sizeLimit: exchange.sizeLimit)
        try easy.configure(for: exchange, on: network)
        try installCallbacks()
    }

    /// The result of a transfer that libcurl ended with `code`.
    func finish(with code: CURLcode) throws -> Exchange.Result {
        let isUsablePart = code == CURLE_PARTIAL_FILE && exchange.request.acceptsPartialBody && !incoming.body.isEmpty
        guard code == CURLE_OK || isUsablePart else { throw failure(code) }
        let response = HTTPResponse(
            url: exchange.responseURL, status: easy.status, headers: incoming.headers, body: incoming.body)
        let changesCookies = incoming.setsCookies && exchange.cookies != nil
        return Exchange.Result(response: response, cookies: changesCookies ? easy.cookies : nil)
    }

    private func installCallbacks() throws {
        let owner = Unmanaged.passUnretained(self).toOpaque()
        try easy.set(CURLOPT_WRITEDATA, pointer: owner)
        try easy.set(CURLOPT_WRITEFUNCTION) { bytes, _, count, owner in
            guard let transfer = Transfer.from(owner) else { return 0 }
            transfer.incoming.receive(body: UnsafeRawBufferPointer(start: bytes, count: count))
            // Taking fewer bytes than were given ends the transfer.
            return transfer.incoming.isTooLarge ? 0 : count
        }
        try easy.set(CURLOPT_HEADERDATA, pointer: owner)
        try easy.set(CURLOPT_HEADERFUNCTION) { bytes, _, count, owner in
            Transfer.from(owner)?.incoming.receive(header: UnsafeRawBufferPointer(start: bytes, count: count))
            return count
        }
        try easy.set(CURLOPT_OPENSOCKETDATA, pointer: owner)
        try easy.setSocketOpener { owner, _, address in
            guard let transfer = Transfer.from(owner), let address else { return -1 }
            return transfer.openSocket(for: address.pointee)
        }
    }

    private static func from(_ owner: UnsafeMutableRawPointer?) -> Transfer? {
        owner.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    private func openSocket(for address: curl_sockaddr) -> Int32 {
        let number = socket(address.family, address.socktype | Int32(SOCK_CLOEXEC.rawValue), address.protocol)
        if number < 0 { socketError = errno }
        return number
    }

    private func failure(_ code: CURLcode) -> AggError {
        let host = exchange.address.host
        if incoming.isTooLarge { return .tooLarge("the answer from \(host)", limit: exchange.sizeLimit) }
        return descriptorShortage ?? easy.failure(code, at: host)
    }

    /// A name lookup or a file of authorities that lacks a descriptor fails with no word of why.
    private var descriptorShortage: AggError? {
        guard !easy.didConnect else { return nil }
        let host = exchange.address.host
        return DescriptorBudget.shortage(reaching: host, code: socketError) ?? DescriptorBudget.shortage(reaching: host)
    }
}
