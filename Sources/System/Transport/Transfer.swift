import AggKit
import CCurl
import Platform
import Support

/// Owns the easy handle of one ``Exchange``. Not `Sendable`: it stays on the engine's thread.
final class Transfer {
    let handle: Curl.Handle
    private let curl: Curl
    private let exchange: Exchange
    private let errorText = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
    private var requestHeaders: Curl.List?
    private var headers: [String: String] = [:]
    private var body: [UInt8] = []
    private var setsCookies = false
    private var isTooLarge = false

    init(_ exchange: Exchange, on network: CurlNetwork, curl: Curl) throws {
        guard let handle = curl.easyInit() else { throw Curl.unusable }
        (self.handle, self.curl, self.exchange) = (handle, curl, exchange)
        errorText.pointee = 0
        try configureConnection(on: network)
        try configureRequest()
        try configureCallbacks()
    }

    deinit {
        curl.easyCleanup(handle)
        curl.listFree(requestHeaders)
        errorText.deallocate()
    }

    /// The result of a transfer that libcurl ended with `code`.
    func finish(with code: CURLcode) throws -> Exchange.Result {
        let isUsablePart = code == CURLE_PARTIAL_FILE && exchange.request.acceptsPartialBody && !body.isEmpty
        guard code == CURLE_OK || isUsablePart else { throw failure(code) }
        var status = 0
        agg_easy_get(curl.easyGetinfo, handle, CURLINFO_RESPONSE_CODE, &status)
        var address = exchange.address
        address.credentials = nil
        return Exchange.Result(
            response: HTTPResponse(url: address.description, status: status, headers: headers, body: body),
            cookies: setsCookies && exchange.cookies != nil ? storedCookies() : nil)
    }

    private func configureConnection(on network: CurlNetwork) throws {
        // A WebAddress is only ever http or https, and libcurl follows no redirect, so no other protocol is reachable.
        var address = exchange.address
        address.path = address.path.percentEncoding { $0 <= 0x20 || $0 >= 0x7F }
        address.query = address.query?.percentEncoding { $0 <= 0x20 || $0 >= 0x7F }
        address.fragment = nil
        try set(CURLOPT_URL, text: address.description)
        try set(CURLOPT_ERRORBUFFER, pointer: errorText)
        try set(CURLOPT_NOSIGNAL, number: 1)
        try set(CURLOPT_TIMEOUT_MS, number: max(1, Int(exchange.timeout / .milliseconds(1))))
        try set(CURLOPT_SUPPRESS_CONNECT_HEADERS, number: 1)
        // Without CURLOPT_QUICK_EXIT, giving up on a slow name lookup stalls every other transfer until it ends.
        // A libcurl before 7.87 does not know the option, which costs only that wait.
        agg_easy_set_long(curl.easySetopt, handle, CURLoption(rawValue: 322), 1)
        if let roots = network.trustedRoots { try set(CURLOPT_CAINFO, text: roots) }
        if let proxy = network.proxy {
            try set(CURLOPT_PROXY, text: proxy)
            try set(CURLOPT_NOPROXY, text: "")
        }
        // libcurl silently resends a request when a reused connection turns out to be dead.
        if exchange.request.method == .post { try set(CURLOPT_FRESH_CONNECT, number: 1) }
    }

    private func configureRequest() throws {
        let request = exchange.request
        try set(CURLOPT_USERAGENT, text: "agg/\(aggVersion)")
        try set(CURLOPT_ACCEPT_ENCODING, text: "")
        for (name, value) in request.headers {
            requestHeaders = curl.listAppend(requestHeaders, "\(name.singleLine): \(value.singleLine)")
        }
        if request.method != .get {
            requestHeaders = curl.listAppend(requestHeaders, "Expect:")
            try set(CURLOPT_POSTFIELDSIZE, number: request.body.count)
            try set(CURLOPT_COPYPOSTFIELDS, pointer: request.body + [0])
            try set(CURLOPT_CUSTOMREQUEST, text: request.method.rawValue)
        }
        try set(CURLOPT_HTTPHEADER, pointer: requestHeaders)
        guard let cookies = exchange.cookies else { return }
        try set(CURLOPT_COOKIEFILE, text: "")
        for cookie in cookies { try set(CURLOPT_COOKIELIST, text: cookie.line) }
    }

    private func configureCallbacks() throws {
        let owner = Unmanaged.passUnretained(self).toOpaque()
        try set(CURLOPT_WRITEDATA, pointer: owner)
        try set(CURLOPT_HEADERDATA, pointer: owner)
        try set(CURLOPT_WRITEFUNCTION) { bytes, _, count, owner in
            Transfer.from(owner)?.receive(body: UnsafeRawBufferPointer(start: bytes, count: count)) == true ? count : 0
        }
        try set(CURLOPT_HEADERFUNCTION) { bytes, _, count, owner in
            Transfer.from(owner)?.receive(header: UnsafeRawBufferPointer(start: bytes, count: count))
            return count
        }
    }

    private static func from(_ owner: UnsafeMutableRawPointer?) -> Transfer? {
        owner.map { Unmanaged.fromOpaque($0).takeUnretainedValue() }
    }

    /// Counts bytes after decompression, so that a small download cannot swell past the limit.
    private func receive(body bytes: UnsafeRawBufferPointer) -> Bool {
        isTooLarge = isTooLarge || body.count + bytes.count > exchange.sizeLimit
        if !isTooLarge { body.append(contentsOf: bytes.assumingMemoryBound(to: UInt8.self)) }
        return !isTooLarge
    }

    private func receive(header bytes: UnsafeRawBufferPointer) {
        if bytes.starts(with: "HTTP/".utf8) { return headers.removeAll() }
        guard headers.count < 200, let field = String(decoding: bytes, as: UTF8.self).cut(at: ":") else { return }
        let (name, value) = (field.before.lowercased(), field.after.trimmed)
        switch name {
        case "set-cookie": setsCookies = true
        case "link", "cache-control": headers[name] = headers[name].map { "\($0.prefix(4096)), \(value)" } ?? value
        default: headers[name] = value
        }
        if name == "content-length", let length = Int(value), length > exchange.sizeLimit { isTooLarge = true }
    }

    private func storedCookies() -> [Cookie] {
        var list: Curl.List?
        agg_easy_get(curl.easyGetinfo, handle, CURLINFO_COOKIELIST, &list)
        defer { curl.listFree(list) }
        guard let list else { return [] }
        return sequence(first: list) { $0.pointee.next }.compactMap { Cookie(line: String(cString: $0.pointee.data)) }
    }

    private func failure(_ code: CURLcode) -> AggError {
        let host = exchange.address.host
        if isTooLarge { return .tooLarge("the answer from \(host)", limit: exchange.sizeLimit) }
        let summary = String(cString: curl.easyStrerror(code))
        let cause = String(cString: errorText).nonBlank?.withoutCredentials ?? summary
        switch code {
        case CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_RESOLVE_PROXY, CURLE_COULDNT_CONNECT:
            return AggError(
                .unreachable, "Could not reach \(host) (\(summary.lowercased())).",
                remedy: "Check the address and your network connection.")
        case CURLE_OPERATION_TIMEDOUT:
            return AggError(
                .failed, "\(host) timed out.", reason: .timedOut
            )
        case CURLE_PEER_FAILED_VERIFICATION, CURLE_SSL_CACERT_BADFILE:
            return AggError(
                .failed, "The certificate of \(host) could not be verified: \(cause).",
                remedy: "If a private authority signed it, name that authority's file in CURL_CA_BUNDLE.")
        default: return AggError(.failed, "The request to \(host) failed: \(cause).", remedy: "Try again later.")
        }
    }

    private func set(_ option: CURLoption, number: Int) throws {
        try check(agg_easy_set_long(curl.easySetopt, handle, option, number))
    }

    private func set(_ option: CURLoption, pointer: UnsafeRawPointer?) throws {
        try check(agg_easy_set_pointer(curl.easySetopt, handle, option, pointer))
    }

    private func set(_ option: CURLoption, text: String) throws {
        try text.withCString { try set(option, pointer: $0) }
    }

    private func set(_ option: CURLoption, callback: curl_write_callback) throws {
        try check(agg_easy_set_callback(curl.easySetopt, handle, option, callback))
    }

    private func check(_ code: CURLcode) throws {
        if code != CURLE_OK { throw failure(code) }
    }
}
