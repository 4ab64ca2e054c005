import AggKit
import FoundationEssentials

/// One line of JSON-RPC 2.0. Its parameters or result are decoded once the method, and so their type, is known.
package struct Message: Sendable {
    package enum ID: Codable, Sendable, Hashable {
        case number(Int)
        case text(String)

        package init(from decoder: any Decoder) throws {
            do { self = .number(try Int(from: decoder)) } catch { self = .text(try String(from: decoder)) }
        }

        package func encode(to encoder: any Encoder) throws {
            switch self {
            case .number(let number): try number.encode(to: encoder)
            case .text(let text): try text.encode(to: encoder)
            }
        }
    }

    private struct Failure: Codable {
        struct Detail: Codable {
            let kind: String?
            let remedy: String?
            let retry: Date?
        }

        let code: Int?
        let message: String
        let data: Detail?
    }

    private struct Header: Decodable {
        let jsonrpc: String
        let id: ID
        let method: String?
        let call: ID?
        let error: Failure?
    }

    private struct Parameters<Value: Decodable>: Decodable { let params: Value }
    private struct Answer<Value: Decodable>: Decodable { let result: Value? }

    private struct Outgoing<Parameters: Encodable, Result: Encodable>: Encodable {
        let jsonrpc = "2.0"
        let id: ID
        var method: String?
        var call: ID?
        var params: Parameters?
        var result: Result?
        var error: Failure?
    }

    private let header: Header
    private let line: [UInt8]

    package init(line: [UInt8]) throws {
        header = try Header(json: line)
        guard header.jsonrpc == "2.0" else { throw AggError(.unreadable, "`jsonrpc` is not \"2.0\".") }
        self.line = line
    }

    package var id: ID { header.id }
    /// `nil` for a response.
    package var method: String? { header.method }
    /// In a plugin's request, the id of the host's call that it is serving.
    package var call: ID? { header.call }

    package func parameters<Value: Decodable>() throws -> Value { try Parameters<Value>(json: line).params }

    /// The result of a response, or the error that it reports.
    package func result<Value: Decodable>() throws -> Value {
        if let failure = header.error {
            let kind = failure.data?.kind.flatMap(AggError.Kind.init) ?? .failed
            throw AggError(kind, failure.message, remedy: failure.data?.remedy, retryDate: failure.data?.retry)
        }
        return try Answer<Value>(json: line).result ?? Value(json: "null".utf8)
    }

    package static func request<Parameters, Result>(
        _ method: Method<Parameters, Result>, _ parameters: Parameters, id: ID, call: ID? = nil
    ) throws -> [UInt8] {
        try encode(Outgoing<Parameters, Int>(id: id, method: method.name, call: call, params: parameters))
    }

    /// Answers this request with `work` if it is for `method`; otherwise returns `nil`.
    package func answer<Parameters, Result>(
        _ method: Method<Parameters, Result>, with work: (Parameters) async throws -> Result
    ) async throws -> [UInt8]? {
        guard method.name == self.method else { return nil }
        return try Self.encode(Outgoing<Int, Result>(id: id, result: .some(await work(parameters()))))
    }

    /// The response to this request: what `dispatch` gives, or the error that explains why it gave none.
    package func response(from dispatch: () async throws -> [UInt8]?) async throws -> [UInt8] {
        var failure = Failure(code: -32601, message: "There is no method `\(method ?? "")`.", data: nil)
        do {
            if let response = try await dispatch() { return response }
        } catch {
            let code = error is DecodingError ? -32602 : -32000
            let error = AggError(error)
            let detail = Failure.Detail(kind: error.kind.rawValue, remedy: error.remedy, retry: error.retryDate)
            failure = Failure(code: code, message: error.problem, data: detail)
        }
        return try Self.encode(Outgoing<Int, Int>(id: id, error: failure))
    }

    private static func encode(_ message: some Encodable) throws -> [UInt8] { try message.jsonText().utf8 + [0x0A] }
}
