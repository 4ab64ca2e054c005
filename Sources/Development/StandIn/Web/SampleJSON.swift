import AggKit

/// Any JSON, for a stand-in to read from a request and to write in place.
package indirect enum SampleJSON: Sendable, Equatable {
    case null
    case flag(Bool)
    case number(Int)
    case text(String)
    case array([SampleJSON])
    case object([String: SampleJSON])

    package init(_ text: String?) { self = text.map(Self.text) ?? .null }
    package init(_ number: Int?) { self = number.map(Self.number) ?? .null }

    package subscript(key: String) -> SampleJSON {
        get { if case .object(let fields) = self { fields[key] ?? .null } else { .null } }
        set {
            guard case .object(var fields) = self else { return }
            fields[key] = newValue
            self = .object(fields)
        }
    }

    package var string: String? { if case .text(let text) = self { text } else { nil } }
    package var integer: Int? { if case .number(let number) = self { number } else { nil } }
}

extension SampleJSON: Codable {
    package init(from decoder: any Decoder) throws {
        if try decoder.singleValueContainer().decodeNil() {
            self = .null
        } else if let flag = try? Bool(from: decoder) {
            self = .flag(flag)
        } else if let number = try? Int(from: decoder) {
            self = .number(number)
        } else if let text = try? String(from: decoder) {
            self = .text(text)
        } else if let array = try? [SampleJSON](from: decoder) {
            self = .array(array)
        } else {
            self = .object(try [String: SampleJSON](from: decoder))
        }
    }

    package func encode(to encoder: any Encoder) throws {
        var value = encoder.singleValueContainer()
        switch self {
        case .null: try value.encodeNil()
        case .flag(let flag): try value.encode(flag)
        case .number(let number): try value.encode(number)
        case .text(let text): try value.encode(text)
        case .array(let array): try value.encode(array)
        case .object(let fields): try value.encode(fields)
        }
    }
}

extension SampleJSON: ExpressibleByStringInterpolation, ExpressibleByIntegerLiteral, ExpressibleByBooleanLiteral,
    ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
    package init(stringLiteral text: String) { self = .text(text) }
    package init(integerLiteral number: Int) { self = .number(number) }
    package init(booleanLiteral flag: Bool) { self = .flag(flag) }
    package init(arrayLiteral elements: SampleJSON...) { self = .array(elements) }
    package init(dictionaryLiteral fields: (String, SampleJSON)...) { self = .object(Dictionary(fields) { $1 }) }
}

extension Request {
    package var json: SampleJSON { get throws { try SampleJSON(json: body.utf8) } }

    package var bearer: String? { headers["authorization"]?.removingPrefix("Bearer ") }

    /// Every value of a parameter that may be repeated.
    package func values(of name: String) -> [String] {
        let pairs = (address.query ?? "").split(separator: "&")
        return pairs.compactMap { String($0).percentDecoded.removingPrefix(name + "=") }
    }
}

extension Response {
    package static func json(_ value: SampleJSON, status: Int = 200) throws -> Response {
        Response(try value.jsonText(), status: status, headers: ["Content-Type": "application/json"])
    }
}
