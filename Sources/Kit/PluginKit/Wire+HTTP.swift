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
            (url, method, headers) = (request.url, request.method, request.headers)
            (body, base64) = Wire.encode(request.body)
            followsRedirects = request.followsRedirects
        }

        package var request: HTTPRequest {
            HTTPRequest(
                url, method: method ?? .get, headers: headers ?? [:], body: Wire.decode(body, base64),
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
            (url, permanentURL, status, headers) = (
                response.url, response.permanentURL, response.status, response.headers
            )
            (body, base64) = Wire.encode(response.body)
        }

        package var response: HTTPResponse {
            var response = HTTPResponse(url: url, status: status, headers: headers, body: Wire.decode(body, base64))
            response.permanentURL = permanentURL
            return response
        }
    }

    /// A body travels as text when it is UTF-8, which spares most plugins any decoding.
    private static func encode(_ bytes: [UInt8]) -> (String?, Data?) {
        String(validating: bytes, as: UTF8.self).map { ($0, nil) } ?? (nil, Data(bytes))
    }

    private static func decode(_ text: String?, _ data: Data?) -> [UInt8] {
        data.map(Array.init) ?? Array((text ?? "").utf8)
    }
}
