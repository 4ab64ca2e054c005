/// A field that counts as absent if it cannot be decoded, such as `"author": false` or a date in the year 1.
@propertyWrapper
public struct Lenient<Value: Decodable>: Decodable {
    public let wrappedValue: Value?

    fileprivate init(value: Value?) { wrappedValue = value }

    public init(from decoder: any Decoder) { wrappedValue = try? decoder.singleValueContainer().decode(Value.self) }
}

extension KeyedDecodingContainer {
    /// A synthesized decoder picks this overload, so that the key may be missing too.
    public func decode<Value>(_ type: Lenient<Value>.Type, forKey key: Key) throws -> Lenient<Value> {
        try decodeIfPresent(type, forKey: key) ?? Lenient(value: nil)
    }
}
