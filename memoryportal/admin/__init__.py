"""Django's admin, for one workspace at a time. Each app's `admin` registers its models here."""
