import AggKit
import CCurl

/// Owns one of libcurl's easy handles, with the memory that libcurl borrows for it.
final class EasyHandle {
    let pointer: Curl.Handle
    private let curl: Curl
    private let errorBuffer = UnsafeMutablePointer<CChar>.allocate(capacity: Int(CURL_ERROR_SIZE))
    private var headers: Curl.List?

    init(curl: Curl) throws {
        guard let pointer = curl.easyInit() else { throw Curl.unusable }
        self.pointer = pointer
        self.curl = curl
        errorBuffer.pointee = 0
        try set(CURLOPT_ERRORBUFFER, pointer: errorBuffer)
    }

    deinit {
        curl.easyCleanup(pointer)
        curl.listFree(headers)
        errorBuffer.deallocate()
    }

    var status: Int { number(CURLINFO_RESPONSE_CODE) }

    /// What a proxy answered when asked for a tunnel, or 0.
    var tunnelStatus: Int { number(CURLINFO_HTTP_CONNECTCODE) }

    /// Whether the connection, with its tunnel and handshake, became ready for the request.
    var didConnect: Bool {
        var microseconds: curl_off_t = 0
        agg_easy_get(curl.easyGetinfo, pointer, CURLINFO_PRETRANSFER_TIME_T, &microseconds)
        return microseconds > 0
    }

    var cookies: [Cookie] {
        var list: Curl.List?
        agg_easy_get(curl.easyGetinfo, pointer, CURLINFO_COOKIELIST, &list)
        defer { curl.listFree(list) }
        guard let list else { return [] }
        let nodes = sequence(first: list) { $0.pointee.next }
        return nodes.compactMap { Cookie(line: String(cString: $0.pointee.data)) }
    }

    /// libcurl's account of this handle's failure. It may quote an address.
    var errorDetail: String? { String(cString: errorBuffer).nonBlank }

    func summary(of code: CURLcode) -> String { String(cString: curl.easyStrerror(code)) }

    func addHeaders(_ lines: [String]) throws {
        for line in lines { headers = curl.listAppend(headers, line) }
        try set(CURLOPT_HTTPHEADER, pointer: headers)
    }

    func set(_ option: CURLoption, number: Int) throws {
        try check(agg_easy_set_long(curl.easySetopt, pointer, option, number))
    }

    func set(_ option: CURLoption, pointer value: UnsafeRawPointer?) throws {
        try check(agg_easy_set_pointer(curl.easySetopt, pointer, option, value))
    }

    func set(_ option: CURLoption, text: String) throws {
        try text.withCString { try set(option, pointer: $0) }
    }

    func set(_ option: CURLoption, callback: curl_write_callback) throws {
        try check(agg_easy_set_callback(curl.easySetopt, pointer, option, callback))
    }

    func setSocketOpener(_ opener: curl_opensocket_callback) throws {
        try check(agg_easy_set_socket_opener(curl.easySetopt, pointer, opener))
    }

    private func number(_ subject: CURLINFO) -> Int {
        var value = 0
        agg_easy_get(curl.easyGetinfo, pointer, subject, &value)
        return value
    }

    private func check(_ code: CURLcode) throws {
        guard code == CURLE_OK else { throw AggError(.failed, "libcurl refused the request: \(summary(of: code)).") }
    }
}
