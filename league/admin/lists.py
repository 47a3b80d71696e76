"""Lists that survive any filter in their address."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin.options import IncorrectLookupParameters
from django.db import DataError, NotSupportedError
from django.http import HttpRequest

# Django checks a filter as it builds the query. These come before that, from the years and months, or as it runs.
_BAD_VALUE = (IncorrectLookupParameters, ValueError, OverflowError, DataError, NotSupportedError)


class _CheckedListAdmin(admin.ModelAdmin):
    def get_changelist_instance(self, request: HttpRequest) -> Any:
        try:
            return super().get_changelist_instance(request)
        except _BAD_VALUE as error:
            if not request.GET:
                raise
            messages.warning(request, "The address asked for a filter or page that this list can't show.")
            raise IncorrectLookupParameters from error
