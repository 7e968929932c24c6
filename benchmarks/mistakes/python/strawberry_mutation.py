import strawberry
from strawberry.extensions import QueryDepthLimiter

@strawberry.type
class Book:
    title: str
    page_count: int

@strawberry.type
class Query:
    @strawberry.field(description="All books")
    def books(self, info: strawberry.Info) -> list[Book]:
        return info.context["books"]

@strawberry.type
class Mutation:
    @strawberry.mutation
    def add_book(self, info: strawberry.Info, title: str, pages: int = 100) -> Book:
        info.context["books"].append(Book(title=title, page_count=pages))
        return info.context["books"][-1]

schema = strawberry.Schema(query=Query, mutation=Mutation, extensions=[QueryDepthLimiter(max_depth=5)])
result = schema.execute_sync("mutation($t: String!) { addBook(title: $t) { pageCount } }", variable_values={"t": "Dune"}, context_value={"books": []})
assert result.errors is None and result.data == {"addBook": {"pageCount": 100}}
assert "type Book" in schema.as_str()
