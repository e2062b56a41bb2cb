from django.db import connection


def tables_holding(text):
    found = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            if text.lower() in str(cursor.fetchall()).lower():
                found.append(table)
    return found
