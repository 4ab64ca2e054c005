import AggKit
import FoundationEssentials

extension Wire {
    package struct Request: Codable, Sendable {
        private let url: String
        private let method: HTTPRequest.Method?
        private let headers: [String: String]?
        private let body: String?
        private let base64: Data?
        private let followsRedirects: Bool?

        private enum CodingKeys: String, CodingKey {
            case url, method, headers, body
            case base64 = "body_base64"
            case followsRedirects = "follow_redirects"
        }

        init(_ request: HTTPRequest) {
            url = request.url
            method = request.method
            headers = request.headers
            let encoded = EncodedBody(request.body)
            body = encoded.text
            base64 = encoded.base64
            followsRedirects = request.followsRedirects
        }

        package var request: HTTPRequest {
            HTTPRequest(
                url, method: method ?? .get, headers: headers ?? [:],
                body: EncodedBody(text: body, base64: base64).bytes,
                followsRedirects: followsRedirects ?? true)
        }
    }

    package struct Response: Codable, Sendable {
        private let url: String
        private let permanentURL: String?
        private let status: Int
        private let headers: [String: String]
        private let body: String?
        private let base64: Data?

        private enum CodingKeys: String, CodingKey {
            case url, status, headers, body
            case permanentURL = "permanent_url"
            case base64 = "body_base64"
        }

        package init(_ response: HTTPResponse) {
            url = response.url
            permanentURL = response.permanentURL
            status = response.status
            headers = response.headers
            let encoded = EncodedBody(response.body)
            body = encoded.text
            base64 = encoded.base64
        }

        package var response: HTTPResponse {
            var response = HTTPResponse(
                url: url, status: status, headers: headers, body: EncodedBody(text: body, base64: base64).bytes)
            response.permanentURL = permanentURL
            return response
        }
    }
}

/// A body travels as text when it is UTF-8, which spares most plugins any decoding.
private struct EncodedBody {
    let text: String?
    let base64: Data?

    var bytes: [UInt8] { base64.map(Array.init) ?? Array((text ?? "").utf8) }
}

extension EncodedBody {
    init(_ bytes: [UInt8]) {
        text = String(validating: bytes, as: UTF8.self)
        base64 = text == nil ? Data(bytes) : nil
    }
}
