/// A value for each element of a page.
struct ElementTable<Value> {
    private var values: [Value]

    init(for page: Element, filledWith value: Value) {
        values = Array(repeating: value, count: page.end)
    }

    subscript(element: Element) -> Value {
        get { values[element.index] }
        _modify { yield &values[element.index] }
    }
}
